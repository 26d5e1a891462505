// In a game with no waves: slowly helping a stranger who is plainly too weak or too strong.

import { clamp } from "../maths.js";
import { meanPosition } from "./knobs.js";

export const STEADY = "steady";
const STRANGER_FOR = 3; // rounds. After those, outcomes say more than stress does
const [SUITABLE, PER_LEVEL, MOST_SHIFT] = [0.5, 0.08, 3.5]; // stress for the game's goal, and for a harder or easier aim
const [PLAINLY, ALARMING] = [0.15, 0.25]; // distances from that: to start a correction, and to take one back at once
const [FULL_SPEED_AT, SLOWEST_SHARE] = [0.25, 0.2]; // the distance from suitable stress, and the least speed short of that

// Times are in ticks of half a second.
const FASTEST = 0.005; // of a knob's range
const [SLOWER_BELOW, LEAST_SCALE] = [0.5, 0.15]; // near the easy end, the same step is a larger share of a knob's value
const UNDOING = 0.1; // the share of a hardening that is taken back in a tick
const OPENING = 24; // in which enemies are still arriving, so that calm says nothing
const [QUICK, SLOW] = [0.25, 0.1]; // shares of the way that two averages of stress go
const AHEAD = 3; // times the gap between those two, which is where stress is heading
const FORGETTING = 0.005; // by which the highest stress sinks. Lulls between fights do not make a player too strong

/** A correction starts when stress is plainly out of place, and goes on until it is at its target. */
export class Corrector {
  tick = 0.5; phase = STEADY;
  #knobs; #isStranger;
  #isHeld = false; #wasStirred = false;
  #offset = 0; #way = 0; #ticks = 0;
  #recent = 0; #usual = 0; #highest = 0;
  #settled = 0; // the mean offset, with weights that grow with time

  /** shift: the levels by which this round's aim is harder than the game's. */
  constructor(knobs, rounds, shift) {
    this.target = SUITABLE + PER_LEVEL * clamp(shift, -MOST_SHIFT, MOST_SHIFT);
    [this.#knobs, this.#isStranger] = [knobs, rounds < STRANGER_FOR];
  }

  knobs() {
    return this.#knobs.movedBy(this.#offset);
  }

  unguidedKnobs() {
    return this.knobs();
  }

  /** Stress that never stirred may be that of somebody who was not there. */
  learned() {
    return { corrected: this.#wasStirred ? this.#knobs.changedBy(this.#settled) : {}, memory: null };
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
    this.#wasStirred ||= stress > 0;
    this.#recent += QUICK * (stress - this.#recent);
    this.#usual += SLOW * (stress - this.#usual);
    this.#highest = Math.max(this.#recent, this.#highest - FORGETTING);
    const heading = this.#recent + AHEAD * (this.#recent - this.#usual);
    if (this.#offset > 0 && Math.min(heading, this.#recent + PLAINLY) > this.target + ALARMING) {
      this.#offset *= 1 - UNDOING;
      this.#way = 0;
    }
    this.#chooseWay();
    this.#move(this.#way > 0 ? this.target - Math.max(this.#highest, heading) : Math.min(this.#recent, heading) - this.target);
    this.#settled += (2 / (this.#ticks + 1)) * (this.#offset - this.#settled);
  }

  #chooseWay() {
    const { target } = this;
    if (this.#recent > target + PLAINLY && this.#usual > target) this.#way = -1;
    else if (this.#highest < target - PLAINLY && this.#ticks > OPENING) this.#way = 1;
    else if (this.#way * (target - (this.#way > 0 ? this.#highest : this.#usual)) <= 0) this.#way = 0;
  }

  #move(distance) {
    if (distance <= 0) return;
    const { given } = this.#knobs;
    const scale = clamp((meanPosition(given) + this.#offset + LEAST_SCALE) / SLOWER_BELOW, LEAST_SCALE, 1);
    const step = this.#way * FASTEST * scale * clamp(distance / FULL_SPEED_AT, SLOWEST_SHARE, 1);
    this.#offset = clamp(this.#offset + step, -Math.max(...given), 1 - Math.min(...given));
  }
}
