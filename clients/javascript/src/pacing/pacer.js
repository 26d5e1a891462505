// From a game's calls, at any rate and on any clock, to even ticks.
//
// At each tick a controller picks one position for all the live knobs. A WaveController does that, with a model of the
// player's Response and a WaveCycle of phases. With no waves, a Corrector only helps a stranger.
// What runs in every frame makes no array, object or closure.

import { clamp } from "../maths.js";
import { Corrector, STEADY } from "./correction.js";
import { LiveKnobs } from "./knobs.js";
import { ANY_AMOUNT, numberIn } from "./numbers.js";
import { PHASES } from "./phases.js";
import { Recording } from "./recording.js";
import { highestStress } from "./stress.js";
import { WaveController } from "./waves.js";

const [FIRST_GAP, LONGEST_GAP] = [4, 30]; // ticks between two calls that count as play. The rest is taken for a pause
const STALE = 10; // ticks for which the last stress stands in for a missing one
const REACTION = 0.4; // seconds over which stress is averaged to tell whether a player is overwhelmed
const ON_TIME = 1e-6; // of a tick, so that sums of frames' times do not just miss its end

/** Paces one round. A client makes its own; a headless build uses this directly, with its order's setup. */
export class Pacer {
  #knobs; #names; #arousalWeight;
  #controller = null;
  #recording = new Recording(); #hasBegun = false; #wasAroused = false;
  #time = 0; #longestGap = FIRST_GAP;
  #ticks = 0; #progress = 0; // whole ones, and the share of the next that has passed
  #stress = 0; #ownStress = 0; // the last known, with arousal and without
  #area = 0; #recent = 0; #unknownFor = Infinity;

  /** If the setup has no `pacing`, its knobs never change. */
  constructor(setup) {
    if (setup.then) throw new TypeError("Pacing needs the setup, not a promise of it. Write `await client.nextRound()`.");
    const { pacing } = setup;
    this.#knobs = Object.freeze({ ...setup.knobs });
    const live = pacing && new LiveKnobs(pacing.knobs, this.#knobs);
    if (!live?.names.length) return;
    [this.#knobs, this.#names, this.#arousalWeight] = [live.movedBy(0), live.names, pacing.arousal];
    this.#controller = pacing.waves ? new WaveController(pacing, live) : new Corrector(live, pacing.rounds, pacing.shift);
  }

  /** "building", "peak", "fading" or "resting", or "steady" if there are no waves. */
  get phase() {
    return this.#controller?.phase ?? STEADY;
  }

  /** The stress that is wanted now, or null if the round is not paced. */
  get target() {
    return this.#controller?.target ?? null;
  }

  /** All the knobs, with the live ones as they should be now. It is the same frozen object until one changes. */
  pace(time, stress, arousal) {
    if (!this.#controller) return this.#knobs;
    const ownStress = highestStress(stress);
    const isKnown = !Number.isNaN(ownStress);
    let before = this.#stress;
    if (isKnown) {
      const aroused = this.#arousalWeight * (numberIn(arousal, 0, 1) || 0);
      this.#ownStress = ownStress;
      this.#stress = ownStress + aroused * (1 - ownStress);
      this.#wasAroused ||= aroused > 0;
      if (this.#unknownFor > STALE) {
        before = this.#stress;
        this.#turnTo(this.#controller.knobs());
      }
    }
    const ticks = this.#ticksUntil(time);
    this.#unknownFor = isKnown ? 0 : this.#unknownFor + ticks;
    if (!this.#hasBegun) this.#recording.add(this.#moment());
    this.#hasBegun = true;
    this.#advance(ticks, before);
    return this.#knobs;
  }

  /** Goes to this phase and stays in it, or with null goes on. With no waves, any keeps the knobs still. */
  hold(phase = null) {
    if (phase !== null && !PHASES.includes(phase)) throw new Error(`phase must be one of ${PHASES.join(", ")} or null, not ${phase}.`);
    this.#controller?.hold(phase);
  }

  /** The `pacing` of the round's result, or null if nothing was paced. */
  played() {
    if (!this.#hasBegun) return null;
    const learned = this.#controller.learned();
    if (this.#wasAroused && learned.memory) learned.memory.sums = []; // or it could be worked out from them
    return { ...this.#recording.columns(this.#moment(), this.#names), ...learned };
  }

  /** A game that always calls seldom is soon believed. */
  #ticksUntil(time) {
    const seconds = numberIn(time, -ANY_AMOUNT, ANY_AMOUNT);
    if (Number.isNaN(seconds)) return 0;
    const ticks = clamp((seconds - this.#time) / this.#controller.tick, 0, this.#longestGap);
    this.#time = seconds;
    this.#longestGap = clamp(2 * ticks, this.#longestGap, LONGEST_GAP);
    return ticks;
  }

  /** Stress is taken to have run in a straight line, so that the rate of calls hardly matters. */
  #advance(ticks, stress) {
    const controller = this.#controller;
    const slope = (this.#stress - stress) / ticks;
    while (ticks > 0) {
      const span = Math.min(ticks, 1 - this.#progress);
      const mean = stress + (slope * span) / 2;
      ticks -= span;
      stress += slope * span;
      this.#progress += span;
      this.#area += mean * span;
      this.#recent = mean + (this.#recent - mean) * Math.exp((-span * controller.tick) / REACTION);
      if (this.#unknownFor <= STALE && controller.backsOff(this.#recent)) this.#turnTo(controller.knobs());
      if (this.#progress > 1 - ON_TIME) this.#endTick();
    }
  }

  #endTick() {
    if (this.#unknownFor <= STALE) {
      this.#controller.advance(this.#area);
      this.#turnTo(this.#controller.knobs());
    } else if (this.#unknownFor < Infinity) this.#turnTo(this.#controller.unguidedKnobs()); // a game that has never given stress plays its setup
    this.#ticks++;
    this.#progress--;
    this.#area = 0;
    this.#recording.add(this.#moment());
  }

  #turnTo(knobs) {
    if (this.#names.some((name) => knobs[name] !== this.#knobs[name])) this.#knobs = Object.freeze(knobs);
  }

  /** Without arousal, which must not outlast a player's erased readings. */
  #moment() {
    const { tick, target, phase } = this.#controller;
    const stress = this.#unknownFor <= STALE ? this.#ownStress : null;
    return { time: Math.max(this.#ticks + this.#progress, 0) * tick, stress, target, phase, knobs: this.#knobs };
  }
}
