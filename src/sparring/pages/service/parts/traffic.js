// What goes wrong between a game and the service, and how to mend it.

import { linkInGame } from "../address.js";
import { get } from "../api.js";
import { part } from "../screen.js";
import { card, make, note } from "../shared/elements.js";
import { counted, dateOf, exact, moment, percent, withNames } from "../words.js";
import { link, styled } from "./basics.js";
import { copyable } from "./commands.js";

const LATELY = 86_400_000; // milliseconds
const OFTEN = 0.2; // of rounds, to go unreported; some always do, when a player closes the game

/** With examples that call the service where this page found it. */
export const getTraffic = (game) => get([game, "traffic"], { url: new URL(".", location.origin + location.pathname).href });

const code = (text) => make("code", {}, text);
const seen = ({ count, last }) => note(`${counted(count, "time")}, last on ${moment(last)}`);
const faults = (items) => make("ul", { className: "faults" }, items.map((item) => make("li", {}, item)));

export function brokenFileCard({ path, error }) {
  if (!error) return null;
  const words = make("p", {}, "The game goes on as it was. Mend ", code(path), " and save it again.");
  return styled("findings", card("The last edit of the file was not taken", make("pre", { className: "output" }, error), words));
}

function originsCard(blocked, listed, path) {
  if (!blocked.length) return null;
  const line = `origins = [${[...listed, blocked[0].origin].map((origin) => JSON.stringify(origin)).join(", ")}]`;
  return styled("warning", card(
    "Web pages that were blocked",
    faults(blocked.map((one) => [code(one.origin), seen(one)])),
    make("p", {}, "A page may play only if the game lists its origin. If ", code(blocked[0].origin), " is yours, put this at the top of ", path ? code(path) : "the game's file", ", in place of any such line:"),
    copyable("origins", line),
  ));
}

function refusedCard(refused) {
  if (!refused.length) return null;
  const fault = (one) => [make("p", {}, code(one.call), ` got ${one.status}: `, withNames(one.error)), seen(one)];
  return styled("warning", card("Calls that were refused", faults(refused.map(fault)), note("Since this server started. A refused call changes nothing.")));
}

function unreportedCard({ rounds, of, playing }) {
  const isWaiting = playing > 0 && rounds === of; // none has ever been reported
  if (!rounds && !isWaiting) return null;
  const made = card(
    rounds ? "Rounds that were never reported" : "Waiting for a result",
    make("p", {}, rounds ? `${exact(rounds)} of ${counted(of, "round")} (${percent(rounds / of)}) had no result.` : `${counted(playing, "round")} opened, and none reported yet.`),
    make("p", {}, "A round teaches nothing until its result is sent. Send one however it ends, with the outcome ", code("quit"), " if the player gives up."),
  );
  return rounds > OFTEN * of ? styled("warning", made) : made;
}

/** A part for each kind of fault. */
export function faultParts({ file, origins, refused, unreported }, description) {
  return [part(brokenFileCard, file), part(originsCard, origins, description.origins, file.path), part(refusedCard, refused), part(unreportedCard, unreported)];
}

/** A line for the overview, of what is recent or common. */
export function troubleSummary({ refused, origins, unreported: { rounds, of } }) {
  const [calls, pages] = [refused, origins].map((all) => all.filter(({ last }) => Date.now() - dateOf(last) < LATELY));
  const troubles = [
    calls.length && `${counted(calls.reduce((sum, one) => sum + one.count, 0), "call")} refused`,
    pages.length && `${counted(pages.length, "web page")} blocked`,
    rounds > OFTEN * of && `${percent(rounds / of)} of rounds never reported`,
  ].filter(Boolean);
  if (!troubles.length) return null;
  const why = link("why", linkInGame([], { page: "connection" }), "See why");
  return make("p", { className: "card warning" }, make("span", {}, `Not all play is arriving: ${troubles.join(", ")}. `, why));
}
