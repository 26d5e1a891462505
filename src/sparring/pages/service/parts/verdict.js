// Is it working, and what should change?

import { make } from "../shared/elements.js";
import { withNames } from "../words.js";
import { contextLink } from "./basics.js";

const STATES = { waiting: "Too early to tell", working: "It is working", attention: "Something needs changing" };

function finding({ context, says, change }, headline) {
  return make(
    "li",
    {},
    says === headline ? null : make("p", { className: "says" }, withNames(says)),
    change ? make("p", { className: "change" }, make("b", {}, "What to change: "), withNames(change)) : null,
    context ? contextLink(context, `Look at ${context}`) : null,
  );
}

/** `state` gives its colour. */
export function answerCard(state, title, headline, items = []) {
  const words = headline ? make("p", { className: "headline" }, withNames(headline)) : null;
  return make("section", { className: `card verdict ${state}`, ariaLabel: "Verdict" }, make("h2", {}, title), words, items.length ? make("ol", {}, items) : null);
}

export const verdictCard = ({ state, headline, findings }) => answerCard(state, STATES[state], headline, findings.map((one) => finding(one, headline)));

/** What the verdict says of one context, on that context's page. */
export function findingsCard(findings) {
  return findings.length ? answerCard("attention", STATES.attention, null, findings.map((one) => finding({ ...one, context: null }))) : null;
}
