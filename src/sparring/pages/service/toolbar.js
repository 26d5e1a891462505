// What stands above every page: the games, the tabs and the dates.

import { choose, chosenRange, here, linkTo } from "./address.js";
import { make } from "./shared/elements.js";

const [games, toolbar, tabs, range, days, from, to] = ["games", "toolbar", "tabs", "range", "days", "from", "to"].map((id) => document.getElementById(id));

function showLinks(nav, links) {
  const focused = document.activeElement.id;
  const made = links.map(([label, href, ariaCurrent]) => make("a", { id: `${nav.id} ${label}`, href, ariaCurrent }, label));
  if (made.length === nav.children.length && made.every((link, index) => link.isEqualNode(nav.children[index]))) return;
  nav.replaceChildren(...made);
  made.find((link) => link.id === focused)?.focus();
}

/** `pages` are pairs of a name and a label. Called with nothing, it shows nothing. */
export function showToolbar({ names = [], game, pages = [], current, hasRange } = {}) {
  showLinks(games, names.map((name) => [name, linkTo([name]), name === game]));
  showLinks(tabs, pages.map(([page, label]) => [label, linkTo([game], { page }), page === current]));
  [toolbar.hidden, range.hidden] = [!pages.length, !hasRange];
}

export function showRange() {
  const chosen = chosenRange();
  days.value = here().options.days ?? "";
  if (!days.value) days.value = chosen.from || chosen.to ? "chosen" : "";
  [from.value, to.value] = [chosen.from ?? "", chosen.to ?? ""];
}

days.onchange = () => {
  choose({ days: days.value, from: null, to: null });
  showRange();
};

from.onchange = to.onchange = () => {
  if (!from.validity.valid || !to.validity.valid) return; // a year that is half typed
  days.value = from.value || to.value ? "chosen" : "";
  choose({ days: null, from: from.value, to: to.value });
};
