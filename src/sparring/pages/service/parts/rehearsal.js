// What a game's own simulator costs, and its failures.

import { card, make, note } from "../shared/elements.js";
import { amount, counted, exact, moment } from "../words.js";
import { figures, styled } from "./basics.js";

export function costCard({ rehearsals, rounds_each, seconds_each, backlog }) {
  const costs = figures([
    [amount(rounds_each), "simulated rounds per real one"],
    [amount(seconds_each), "seconds per real round"],
    [seconds_each ? amount(Math.round(3600 / seconds_each)) : "–", "real rounds an hour, at most"],
    [exact(backlog), `player${backlog === 1 ? "" : "s"} waiting`],
  ]);
  const words = `From ${counted(rehearsals, "rehearsal")} since this server started. A player who is waiting gets the best setup so far.`;
  return card("What rehearsal costs", styled("costs", costs), note(words));
}

export function failureCard({ failures, last_failure: { time, message, is_over } }) {
  const made = card(
    is_over ? "The simulator failed, and has worked since" : "The simulator is failing",
    make("p", {}, `It has failed ${counted(failures, "time")}, last on ${moment(time)}. Rounds are still handed out and stored.`),
    make("pre", { className: "output" }, message),
  );
  return is_over ? made : styled("findings", made);
}
