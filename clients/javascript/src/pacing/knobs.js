// Between a live knob's settings and its positions, which run from 0 at its easiest to 1 at its hardest.

import { clamp, sum } from "../maths.js";
import { own } from "../values.js";

/** The `names` of those that can move, the positions of their `start`, and those `given` by the setup. */
export class LiveKnobs {
  #ranges; #settings;

  constructor(ranges, settings) {
    this.names = Object.keys(ranges).filter((name) => ranges[name].easy !== ranges[name].hard);
    [this.#ranges, this.#settings] = [this.names.map((name) => ranges[name]), settings];
    this.start = this.#ranges.map((knob) => positionOf(knob, knob.start));
    this.given = this.#ranges.map((knob, index) => positionOf(knob, numberOf(knob, own(settings, this.names[index]))));
  }

  /** All the setup's knobs, with every live one at this position. */
  at(position) {
    return this.#placed(() => position);
  }

  /** All the setup's knobs, with every live one this much harder than it was given. */
  movedBy(offset) {
    return offset ? this.#placed((given) => given + offset) : this.#settings;
  }

  #placed(positionFor) {
    const knobs = { ...this.#settings };
    this.names.forEach((name, index) => (knobs[name] = settingAt(this.#ranges[index], positionFor(this.given[index]))));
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
