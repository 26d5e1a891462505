// Steering stress along the waves, by model predictive control.

import { clamp } from "../maths.js";
import { meanPosition } from "./knobs.js";
import { BUILDING, CYCLE, FIRST_SEED, FIRST_TRIM, RESTING, WaveCycle } from "./phases.js";
import { Response } from "./response.js";

const [STRESS_SMOOTHING, HARDENING, EASING] = [0.4, 0.3, 0.6]; // shares of the way that are gone in a tick
const HORIZON = 12; // ticks in which to close the gap to the target. Half the delay is added
const PUSH = 0.05; // by which a build aims past its cut-off, so that it gets there
const IMPATIENCE = 0.002; // added to that for each tick that it is late
const CALM = 0.6; // of the position that would keep stress at rest
const OVERWHELMING = 0.6; // of the way from the peak to a stress of 1
const NEARLY_HARDEST = 0.95;

// The ceiling is the hardest position that has been found safe. It grows while more stress is wanted.
const FIRST_CEILING = 0.35; // of the start's position
const [LOWEST_CEILING, GROWTH, FASTEST_FROM] = [0.03, 0.03, 0.4];

// A wave that goes far astray may mean another player, or another kind of level.
const RETREAT = 0.04; // the share of the ceiling, and of the model, that is given up in an overwhelming tick
const MOST_RETREAT = 0.65; // of the wave's hardest position
const STALLED = 10; // ticks by which a build may be late with no stress yet
const DOUBT = 0.2; // the share of the model that is given up in each tick after that

/** At each tick, it takes the position that would bring the forecast of stress to the phase's target. */
export class WaveController {
  #knobs; #cycle; #response; #scope;
  #ceiling = 0; #position = 0;
  #stress = 0; #smoothedPosition = 0; #hardest = 0;
  #isOverwhelmed = false;

  constructor({ waves, scope, memory }, knobs) {
    const start = meanPosition(knobs.start);
    if (!memory || memory.scope !== scope) memory = { ceiling: FIRST_CEILING * start, trim: FIRST_TRIM, seed: memory?.seed ?? FIRST_SEED, sums: [] };
    [this.tick, this.#knobs, this.#scope] = [waves.cycle / CYCLE, knobs, scope];
    this.#cycle = new WaveCycle(waves, knobs.heat, memory.trim, memory.seed);
    this.#response = new Response(start, memory.sums);
    this.#ceiling = clamp(memory.ceiling, LOWEST_CEILING, 1);
    this.#position = clamp(this.#response.positionFor(this.#cycle.rest, 0), 0, this.#ceiling);
    this.#beginWave();
  }

  get phase() {
    return this.#cycle.phase;
  }

  get target() {
    return this.#cycle.target;
  }

  knobs() {
    return this.#knobs.at(this.#position);
  }

  /** The setup's would be no safer: with waves they say only how severe those are. */
  unguidedKnobs() {
    return this.#knobs.at(CALM * this.#position);
  }

  learned() {
    const { trim, seed } = this.#cycle;
    return { corrected: {}, memory: { ceiling: this.#ceiling, trim, seed, sums: [...this.#response.sums], scope: this.#scope } };
  }

  hold(phase) {
    this.#cycle.hold(phase);
  }

  /** Whether the knobs have just dropped, which does not wait for a tick. */
  backsOff(recentStress) {
    const { peak } = this.#cycle;
    const wasOverwhelmed = this.#isOverwhelmed;
    this.#isOverwhelmed = recentStress > peak + OVERWHELMING * (1 - peak);
    if (wasOverwhelmed || !this.#isOverwhelmed) return false;
    this.#position = 0;
    this.#cycle.cutShort();
    return true;
  }

  advance(stress) {
    this.#stress += STRESS_SMOOTHING * (stress - this.#stress);
    this.#smoothedPosition += STRESS_SMOOTHING * (this.#position - this.#smoothedPosition);
    this.#hardest = Math.max(this.#hardest, this.#position);
    this.#response.observe(this.#smoothedPosition, this.#stress);
    this.#doubtIfAstray();
    const forecast = this.#response.forecast(this.#stress);
    if (this.#cycle.advance(this.#stress, forecast, this.#response.delay, this.#position > NEARLY_HARDEST)) this.#beginWave();
    const wanted = this.#isOverwhelmed || this.#cycle.isLettingGo ? 0 : this.#wantedPosition(forecast);
    this.#position += (wanted - this.#position) * (wanted > this.#position ? HARDENING : EASING);
  }

  #beginWave() {
    this.#cycle.beginWave(this.#response.delay, this.#response.isKnown);
    this.#hardest = 0;
  }

  #doubtIfAstray() {
    const cycle = this.#cycle;
    if (this.#isOverwhelmed) {
      const lower = (1 - RETREAT) * Math.min(this.#ceiling, this.#hardest);
      this.#ceiling = Math.max(lower, (1 - MOST_RETREAT) * this.#hardest, LOWEST_CEILING);
      if (cycle.isTypical) this.#response.forget(RETREAT);
    } else if (cycle.lateness > STALLED && cycle.highest < cycle.rest + PUSH) this.#response.forget(DOUBT);
  }

  #wantedPosition(forecast) {
    const rise = (this.#aim() - forecast) / (HORIZON + this.#response.delay / 2);
    const wanted = this.#response.positionFor(forecast, rise);
    if (this.phase === RESTING) return clamp(CALM * wanted, 0, this.#ceiling);
    if (wanted >= this.#ceiling) {
      const headroom = clamp(this.#cycle.cutOff + 2 * PUSH - Math.max(this.#stress, forecast), 0, 1);
      const growth = GROWTH * Math.min(this.#ceiling + LOWEST_CEILING, FASTEST_FROM) * headroom;
      this.#ceiling = Math.min(this.#ceiling + growth, 1);
    }
    return clamp(wanted, 0, this.#ceiling);
  }

  #aim() {
    const cycle = this.#cycle;
    if (cycle.phase === RESTING || cycle.isHeld) return cycle.target;
    const push = cycle.phase === BUILDING ? PUSH + IMPATIENCE * cycle.lateness : 0;
    return cycle.target + cycle.cutOff - cycle.peak + push;
  }
}
