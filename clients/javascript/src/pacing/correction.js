// In a game with no waves: slowly helping a stranger who is plainly too weak or too strong.

import { clamp } from "../maths.js";
import { meanPosition } from "./knobs.js";

export const STEADY = "steady";
const STRANGER_FOR = 3; // rounds. After those, outcomes say more than stress does
const [TOO_LOW, SUITABLE, TOO_HIGH] = [0.35, 0.5, 0.65]; // stress
const [FULL_SPEED_AT, SLOWEST_SHARE] = [0.25, 0.2]; // the distance from suitable stress, and the least speed short of that

// Times are in ticks of half a second.
const FASTEST = 0.005; // of a knob's range
const [SLOWER_BELOW, LEAST_SCALE] = [0.5, 0.15]; // near the easy end, the same step is a larger share of a knob's value
const OPENING = 24; // in which enemies are still arriving, so that calm says nothing
const [QUICK, SLOW] = [0.25, 0.1]; // shares of the way that two averages of stress go
const FORGETTING = 0.005; // by which the highest stress sinks. Lulls between fights do not make a player too strong

/** A correction starts when stress is plainly out of place, and goes on until it is suitable. */
export class Corrector {
  tick = 0.5; phase = STEADY; target = SUITABLE;
  #knobs; #isStranger;
  #isHeld = false;
  #offset = 0; #way = 0; #ticks = 0;
  #recent = 0; #usual = SUITABLE; #highest = 0;

  constructor(knobs, rounds) {
    [this.#knobs, this.#isStranger] = [knobs, rounds < STRANGER_FOR];
  }

  knobs() {
    return this.#knobs.movedBy(this.#offset);
  }

  unguidedKnobs() {
    return this.knobs();
  }

  /** Where the knobs ended says it all. */
  memory() {
    return null;
  }

  hold(phase) {
    this.#isHeld = Boolean(phase);
  }

  /** A sudden drop would be noticed. */
  backsOff() {
    return false;
  }

  advance(stress) {
    if (this.#isHeld || !this.#isStranger) return;
    this.#ticks++;
    this.#recent += QUICK * (stress - this.#recent);
    this.#usual += SLOW * (stress - this.#usual);
    this.#highest = Math.max(this.#recent, this.#highest - FORGETTING);
    if (this.#usual > TOO_HIGH) this.#way = -1;
    else if (this.#highest < TOO_LOW && this.#ticks > OPENING) this.#way = 1;
    const distance = this.#way > 0 ? SUITABLE - this.#highest : this.#usual - SUITABLE;
    if (distance <= 0) this.#way = 0;
    const { given } = this.#knobs;
    const scale = clamp((meanPosition(given) + this.#offset + LEAST_SCALE) / SLOWER_BELOW, LEAST_SCALE, 1);
    const step = this.#way * FASTEST * scale * clamp(distance / FULL_SPEED_AT, SLOWEST_SHARE, 1);
    this.#offset = clamp(this.#offset + step, -Math.max(...given), 1 - Math.min(...given));
  }
}
