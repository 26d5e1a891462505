// Small pieces that many pages have.

import { linkInGame } from "../address.js";
import { card, make, note } from "../shared/elements.js";

export const link = (id, href, ...words) => make("a", { id, href }, ...words);
export const playerLink = (player) => link(`player ${player}`, linkInGame([player]), player);
export const contextLink = (context, words = context) => link(`context ${words}`, linkInGame([], { context }), words);

export const heading = (title, words) => make("div", {}, make("h2", { className: "title" }, title), words && note(words));
export const subheading = (title, words) => make("div", { className: "section" }, make("h2", {}, title), words && note(words));
export const message = (title, words) => card(title, make("p", {}, words));
export const noRounds = () => message("No rounds on these days", "Choose other dates above, or All time.");

export function styled(kind, element) {
  element.className += ` ${kind}`;
  return element;
}

/** Each is a large figure and the words that follow it. */
export const figures = (all) => make("div", { className: "figures" }, all.map(([figure, words]) => make("div", {}, make("b", {}, figure), words)));

/** Stripes from the left, each a kind and a share. Later ones lie on top. */
export function gauge(...stripes) {
  const stripe = ([className, share]) => {
    const made = make("i", { className });
    made.style.width = `${100 * Math.min(share, 1)}%`;
    return made;
  };
  return make("span", { className: "gauge", ariaHidden: true }, stripes.map(stripe));
}
