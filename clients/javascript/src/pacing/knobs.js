// Between a live knob's settings and its positions, which run from 0 at its easiest to 1 at its hardest.

import { clamp, sum } from "../maths.js";
import { own } from "../values.js";

/** The `names` of those that can move, the positions of their `start`, and those `given` by the setup. */
export class LiveKnobs {
  #ranges; #settings; #unmoved;

  constructor(ranges, settings) {
    [this.#ranges, this.#settings] = [ranges, settings];
    this.names = Object.keys(ranges).filter((name) => ranges[name].easy !== ranges[name].hard);
    this.start = this.names.map((name) => positionOf(ranges[name], ranges[name].start));
    this.given = this.names.map((name) => positionOf(ranges[name], numberOf(ranges[name], own(settings, name))));
    const live = this.names.map((name, index) => [name, own(settings, name) ?? settingAt(ranges[name], this.start[index])]);
    this.#unmoved = Object.freeze({ ...settings, ...Object.fromEntries(live) });
  }

  /** How far the goal has moved them from their start, from -1 to 1: over the game's whole ranges. */
  get heat() {
    const whole = Object.entries(this.#ranges).map(([name, knob]) => [name, { ...knob, easy: knob.easiest, hard: knob.hardest }]);
    const knobs = new LiveKnobs(Object.fromEntries(whole), this.#settings);
    const [start, given] = [meanPosition(knobs.start), meanPosition(knobs.given)];
    return Math.abs(given - start) < 1e-9 ? 0 : (given - start) / (given > start ? 1 - start : start);
  }

  /** All the setup's knobs, with every live one at this position. */
  at(position) {
    return this.#placed(() => position);
  }

  /** All the setup's knobs, with every live one this much harder. One that it lacks is at its start. */
  movedBy(offset) {
    return offset ? this.#placed((given) => given + offset) : this.#unmoved;
  }

  /** Only those that this moves. */
  changedBy(offset) {
    const moved = this.movedBy(offset);
    return Object.fromEntries(this.names.filter((name) => moved[name] !== this.#unmoved[name]).map((name) => [name, moved[name]]));
  }

  #placed(positionFor) {
    const knobs = { ...this.#unmoved };
    this.names.forEach((name, index) => (knobs[name] = settingAt(this.#ranges[name], positionFor(this.given[index]))));
    return knobs;
  }
}

export const meanPosition = (positions) => sum(positions) / positions.length;

const withinRange = ({ easy, hard }, number) => clamp(number, Math.min(easy, hard), Math.max(easy, hard));

function numberOf({ choices, start }, setting) {
  if (choices.length) return choices.includes(setting) ? choices.indexOf(setting) : start;
  return Number.isFinite(setting) ? setting : start;
}

function positionOf(knob, given) {
  const [{ easy, hard }, number] = [knob, withinRange(knob, given)];
  return knob.logarithmic ? Math.log(number / easy) / Math.log(hard / easy) : (number - easy) / (hard - easy);
}

function settingAt(knob, position) {
  const { easy, hard, choices } = knob;
  const number = withinRange(knob, knob.logarithmic ? easy * (hard / easy) ** position : easy + (hard - easy) * position);
  if (!knob.whole) return number;
  const whole = Math.floor(number + 0.5);
  return choices.length ? choices[whole] : whole;
}
