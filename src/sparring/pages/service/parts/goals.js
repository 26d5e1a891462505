// Results beside their goals, in words and in a table's cells. Quits are always beside them.

import { make } from "../shared/elements.js";
import { amount, counted, exact, median, percent } from "../words.js";

/** The measures that the game or any of its contexts aims at. */
export const measuresOf = ({ goal, contexts }) => [...new Set([goal, ...Object.values(contexts)].flatMap((one) => one.measure ?? []))];

export const quitsIn = ({ rounds, quits }) => `${counted(rounds, "round")}: ${exact(rounds - quits)} finished, ${exact(quits)} quit`;
export const goalHeader = (description) => [measuresOf(description).length ? "Result" : "Caught", "Goal"];

/** With a line for each goal that these rounds had. */
export function goalCells({ catch_rate, goal, medians }, description) {
  if (!measuresOf(description).length) return [percent(catch_rate), percent(goal)];
  const lines = medians.map((one) => [`median ${one.measure} ${median(one)}`, amount(one.goal)]);
  if (goal !== null) lines.unshift([`caught ${percent(catch_rate)}`, percent(goal)]);
  return [0, 1].map((column) => (lines.length ? lines.map((line) => make("div", {}, line[column])) : "–"));
}
