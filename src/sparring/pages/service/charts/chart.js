// A card with a line or bars. All is placed by percentages, so it fits any width, and its labels take the room that they need.

import { addShape, card, make, note } from "../shared/elements.js";
import { withReadout } from "./readout.js";

const share = (place) => `${(100 * place).toFixed(2)}%`;
const isKnown = (value) => (value ?? null) !== null;

/**
 * A point has an `x`, a `y` or null, and `lines` for its readout. It may have a `goal`, a `part` of its bar,
 * an `outcome` to mark below it, and be known only to be `atLeast` so high. A marker has an `x` and `lines`.
 */
export function chart({ title, figure, caption, colour, points, markers = [], xAxis, yAxis, hasBars = false }) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const [across, down] = [xAxis.place, (value) => 1 - Math.min(Math.max(yAxis.place(value), 0), 1)];
  for (const [value] of yAxis.ticks) addLevel(svg, "grid", down(value));
  (hasBars ? drawBars : drawLine)(svg, points, across, down);
  for (const { x } of markers) {
    addShape(svg, "line", { class: "marker", x1: share(across(x)), x2: share(across(x)), y1: 0, y2: "100%" });
    addShape(svg, "text", { class: "marker", x: share(across(x)), y: 2 }, "▼");
  }
  const stops = [...points, ...markers].sort((a, b) => a.x - b.x);
  const plot = withReadout(svg, { id: `chart ${title}`, label: `${title}: ${figure}`, ...movesAlong(stops, across) });
  const outcomes = points.some((point) => point.outcome) ? "outcomes" : "";
  const frame = make("div", { className: `plot ${colour} ${outcomes}` }, labels("y", yAxis.ticks, down), plot, labels("x", xAxis.ticks, across));
  const made = card([title, make("b", {}, figure)], frame, caption && note(caption));
  made.classList.add("named");
  return made;
}

const addLevel = (svg, kind, place) => addShape(svg, "line", { class: kind, x1: 0, x2: "100%", y1: share(place), y2: share(place) });

function labels(side, ticks, placeOf) {
  const label = ([value, words]) => {
    const made = make("span", { title: words }, words);
    made.style.setProperty("--place", share(placeOf(value)));
    return made;
  };
  return make("div", { className: `labels ${side}`, ariaHidden: true }, ticks.map(label));
}

function drawLine(svg, points, across, down) {
  addShape(svg, "svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  const stretched = svg.lastChild;
  const [known, aimed] = ["y", "goal"].map((field) => points.filter((point) => isKnown(point[field])));
  const goals = aimed.map(({ x, goal }) => [across(x), down(goal)]);
  if (goals.length) addShape(stretched, "polyline", { class: "goal", points: [[0, goals[0][1]], ...goals, [1, goals.at(-1)[1]]].join(" ") });
  addShape(stretched, "polyline", { class: "line", points: known.map(({ x, y }) => [across(x), down(y)]).join(" ") });
  for (const { x, y } of known.slice(-1)) addShape(svg, "circle", { class: "dot", cx: share(across(x)), cy: share(down(y)), r: 3.5 });
  for (const { x, y, atLeast, outcome } of points) {
    if (atLeast) addShape(svg, "text", { class: "at-least", x: share(across(x)), y: share(down(y)), dy: -4 }, "▲");
    const [kind, mark] = outcome === "caught" ? ["caught", "×"] : outcome === "quit" ? ["quit", "■"] : ["survived", "○"];
    if (outcome) addShape(svg, "text", { class: kind, x: share(across(x)), y: "100%", dy: 13 }, mark);
  }
}

function drawBars(svg, points, across, down) {
  const width = 0.8 / Math.max(points.length, 6);
  for (const point of points) {
    for (const [kind, value] of [["bar", point.y], ["bar part", point.part]].filter(([, one]) => one)) {
      addShape(svg, "rect", { class: kind, x: share(across(point.x) - width / 2), width: share(width), y: share(down(value)), height: share(1 - down(value)) });
    }
  }
}

/** A marker that is too close to a point to be pointed at is read out with it. */
function movesAlong(stops, across) {
  const [places, last] = [stops.map(({ x }) => across(x)), stops.length - 1];
  const nearest = (place) => places.reduce((best, one, index) => (Math.abs(one - place) < Math.abs(places[best] - place) ? index : best), 0);
  const describe = (stop) => {
    const beside = stops.filter((one, index) => !("y" in one) && index !== stop && Math.abs(places[index] - places[stop]) < 0.01);
    return stops[stop] && { place: [places[stop]], lines: [stops[stop], ...beside.slice(-3)].flatMap((one) => one.lines) };
  };
  const moves = { ArrowLeft: (stop) => Math.max(stop - 1, 0), ArrowRight: (stop) => Math.min(stop + 1, last), Home: () => 0, End: () => last };
  return { start: last, nearest, moves, describe };
}

export const charts = (...all) => make("div", { className: "charts" }, all.flat());
