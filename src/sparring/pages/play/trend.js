// A figure over the rounds.

import { addShape } from "./shared/elements.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [220, 96, 32, 6, 76];
const FEWEST_SLOTS = 10;

/**
 * One figure from 0 to 1 over the rounds. With no caption, each round's outcome is marked below.
 * An arrowhead marks a figure that is only known to be `at_least` so high.
 */
export function drawTrend(chart, rounds, figure, { goal, labels, caption }) {
  const x = (index) => LEFT + 5 + (index * (WIDTH - LEFT - 10)) / (Math.max(rounds.length, FEWEST_SLOTS) - 1);
  const y = (value) => BOTTOM - value * (BOTTOM - TOP);
  const level = (value, kind) => addShape(chart, "path", { class: kind, d: `M${LEFT} ${y(value)}H${WIDTH}` });
  chart.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  chart.replaceChildren();
  labels.forEach((label, index) => {
    level(index / 2, "grid");
    addShape(chart, "text", { x: LEFT - 4, y: y(index / 2) + 3, "text-anchor": "end" }, label);
  });

  const points = rounds.flatMap((round, index) => (round[figure] === null ? [] : [[x(index), y(round[figure])]]));
  addShape(chart, "polyline", { class: "line", points: points.join(" ") });
  for (const [cx, cy] of points.slice(-1)) addShape(chart, "circle", { class: "dot", cx, cy, r: 3.2 });

  rounds.forEach((round, index) => {
    if (round.at_least) addShape(chart, "path", { class: "dot at-least", d: `M${x(index) - 2.5} ${y(round[figure]) - 4}h5l-2.5 -4z` });
  });

  if (goal !== undefined) level(goal, "goal");
  if (caption !== undefined) return addShape(chart, "text", { x: LEFT, y: BOTTOM + 15 }, caption);
  rounds.forEach(({ outcome }, index) => {
    const [cx, cy, r] = [x(index), BOTTOM + 12, rounds.length > 20 ? 2.1 : 2.8];
    if (outcome !== "caught") addShape(chart, "circle", { class: "survived", cx, cy, r });
    else addShape(chart, "path", { class: "caught", d: `M${cx - r} ${cy - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}` });
  });
}
