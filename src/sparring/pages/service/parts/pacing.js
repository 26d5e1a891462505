// A paced round over time: its phases, stress beside its target, and a strip for each live knob.

import { make } from "../shared/elements.js";
import { amount } from "../words.js";

const [LEFT, RIGHT] = [52, 8]; // pixels beside every plot, as in the timeline, so that their times line up
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600]; // seconds between ticks
const MOST_TICKS = 15;
const [TICK_ROOM, LETTER, WIDEST_LETTER] = [44, 6.2, 11]; // pixels
const LABEL_LETTERS = 7; // that fit left of a plot

const clipped = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function add(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

/** Values from 0 to 1 over the round's times, under a heading that gives the value now. */
class Plot {
  constructor(figure, title, times, { height, above = 5, below = 5 }) {
    Object.assign(this, { times, top: above, bottom: above + height, width: Math.max(figure.clientWidth, 240), now: make("b") });
    this.end = Math.max(...times, 1);
    figure.append(make("h3", {}, make("span", {}, title), this.now));
    this.svg = add(figure, "svg", { class: "chart", viewBox: `0 0 ${this.width} ${this.bottom + below}`, role: "img", "aria-label": `${title} over the round` });
    this.cursor = add(this.svg, "path", { class: "cursor" });
  }

  x = (time) => LEFT + (Math.min(Math.max(time, 0), this.end) / this.end) * (this.width - LEFT - RIGHT);
  y = (value) => this.bottom - value * (this.bottom - this.top);

  /** With `areNamed`, the room above the plot names those that are wide enough. */
  phases(phases, areNamed) {
    const starts = [...phases.keys()].filter((row) => phases[row] !== phases[row - 1]);
    starts.forEach((row, index) => {
      const [phase, left, right] = [phases[row], this.x(this.times[row]), this.x(this.times[starts[index + 1]] ?? this.end)];
      const band = { x: left, width: Math.max(right - left, 0) };
      add(this.svg, "rect", { ...band, class: `phase ${phase}`, y: this.top, height: this.bottom - this.top });
      if (!areNamed) return;
      add(add(this.svg, "rect", { ...band, class: `phase named ${phase}`, y: 0, height: this.top - 6 }), "title", {}, phase);
      if (band.width > LETTER * phase.length + 4) add(this.svg, "text", { class: "phase-name", x: (left + right) / 2, y: 11, "text-anchor": "middle" }, phase);
    });
  }

  /** A label with no room beside the plot goes inside it. */
  level(value, label) {
    add(this.svg, "path", { class: "grid", d: `M${LEFT} ${this.y(value)}H${this.x(this.end)}` });
    const beside = { x: LEFT - 6, y: this.y(value) + 3.5, "text-anchor": "end" };
    const inside = { class: "inside", x: LEFT + 3, y: this.y(value) + (value ? 11 : -4) };
    const words = clipped(label, Math.floor((this.width - LEFT - RIGHT) / WIDEST_LETTER));
    add(add(this.svg, "text", [...label].length > LABEL_LETTERS ? inside : beside, words), "title", {}, label);
  }

  /** A gap breaks the line, and a lone value is a dot. What `isHeld` changes in steps. */
  line(kind, values, isHeld = false) {
    const point = (value, row) => {
      const [x, y] = [this.x(this.times[row]).toFixed(1), this.y(value).toFixed(1)];
      return value === null ? "" : (values[row - 1] ?? null) === null ? `M${x} ${y}h0` : isHeld ? `H${x}V${y}` : `L${x} ${y}`;
    };
    add(this.svg, "path", { class: `line ${kind}`, d: values.map(point).join("") });
  }

  timeAxis() {
    const least = this.end / Math.min((this.width - LEFT - RIGHT) / TICK_ROOM, MOST_TICKS);
    const step = STEPS.find((one) => one >= least) ?? 3600 * Math.ceil(least / 3600);
    for (let time = 0; time <= this.end; time += step) {
      add(this.svg, "path", { class: "grid", d: `M${this.x(time)} ${this.bottom}v4` });
      add(this.svg, "text", { class: "time", x: this.x(time), y: this.bottom + 16, "text-anchor": "middle" }, minutes(time));
    }
  }

  show(time, words) {
    this.cursor.setAttribute("d", `M${this.x(time)} ${this.top}V${this.bottom}`);
    this.now.textContent = words;
  }
}

function drawStress(figure, { times, stress, target, phases }) {
  const plot = new Plot(figure, "Stress", times, { height: 140, above: 21, below: 20 });
  plot.phases(phases, true);
  for (const level of [0, 0.25, 0.5, 0.75, 1]) plot.level(level, String(level));
  plot.line("target", target);
  plot.line("stress", stress);
  plot.timeAxis();
  const keys = ["stress", "target", ...new Set(phases)];
  figure.append(make("p", { className: "note legend" }, keys.map((name) => make("span", { className: name }, name))));
  return (time, row) => plot.show(time, `${stress[row]?.toFixed(2) ?? "not given"}, target ${target[row].toFixed(2)}, ${phases[row]}`);
}

function drawKnob(figure, { times, phases }, { name, settings, places, ends, isWhole }, isLast) {
  const plot = new Plot(figure, name, times, { height: 38, below: isLast ? 20 : 5 });
  plot.phases(phases, false);
  ends.forEach((end, level) => plot.level(level, amount(end, 6)));
  plot.line("knob", places, isWhole);
  if (isLast) plot.timeAxis();
  return (time, row) => plot.show(time, amount(settings[row]));
}

/** Gives a function that moves the cursors to a time. */
export function drawPacing(figure, pacing) {
  figure.replaceChildren();
  const { times, knobs } = pacing;
  const shows = [drawStress(figure, pacing), ...knobs.map((knob) => drawKnob(figure, pacing, knob, knob === knobs.at(-1)))];
  return (time) => {
    const row = Math.max(times.findLastIndex((one) => one <= time), 0);
    for (const show of shows) show(time, row);
  };
}
