// The weights that NPCs, or people, give their actions.

import { card, make } from "../shared/elements.js";
import { decimal } from "../words.js";

export function teamCard(title, members) {
  const weight = ([action, value]) => make("label", {}, make("span", {}, `${action} ${decimal(value)}`), make("meter", { value }));
  const member = ([name, weights]) => make("div", { className: "personality" }, make("b", {}, name), Object.entries(weights).map(weight));
  return members.length ? card(title, make("div", { className: "personalities" }, members.map(member))) : null;
}
