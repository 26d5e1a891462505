// How one player's stress answers the knobs, fitted by recursive least squares as they play.
//
//   the rise of stress in a tick = gain * the position `delay` ticks ago - decay * stress + drift
//
// That covers stress which settles at a level set by the knobs, and enemies that pile up once they come faster than
// the player kills them. Each of several delays has its own fit, and the best is used.

import { clamp } from "../maths.js";

const DELAYS = [1, 3, 6, 9, 12, 16, 20, 25, 31]; // ticks
const SMOOTHING = 0.25; // of stress and position alike, which leaves their relation as it is but lessens noise
const [FLOOR, SATURATED] = [0.05, 0.97]; // stress. Beyond these it no longer follows the knobs, so it teaches nothing
const REMEMBERED = 40; // the weight of about three waves
const ENOUGH = 1; // weight, for a first fit
const REFIT = 4; // ticks
// The first guess, and its weight in a fit. The gain is such that the start's position settles at this stress.
const [USUAL_DELAY, USUAL_DECAY, USUAL_STRESS] = [12, 0.04, 0.6];
const [GAIN_WEIGHT, DECAY_WEIGHT] = [0.002, 0.05];
const [LEAST_GAIN, MOST_DECAY] = [0.02, 0.5];
// Weighted sums. Those with the position follow the shared ones, for each delay in turn.
const [WEIGHT, STRESS, STRESS_STRESS, RISE, STRESS_RISE, SHARED_SUMS] = [0, 1, 2, 3, 4, 5];
const [POSITION, POSITION_POSITION, POSITION_STRESS, POSITION_RISE, OWN_SUMS] = [0, 1, 2, 3, 4];
const ALL_SUMS = SHARED_SUMS + OWN_SUMS * DELAYS.length;

export class Response {
  delay = USUAL_DELAY;
  sums = new Float64Array(ALL_SUMS);
  #usualGain;
  #gain = 0; #decay = USUAL_DECAY; #drift = 0;
  #stress = 0; #ticks = 0;
  #positions = new History(); #smoothed = new History();

  constructor(start, sums) {
    this.#gain = this.#usualGain = (USUAL_DECAY * USUAL_STRESS) / Math.max(start, 0.1);
    if (sums.length === ALL_SUMS) this.sums.set(sums);
    this.#fit();
  }

  get isKnown() {
    return this.sums[WEIGHT] > ENOUGH;
  }

  observe(position, stress) {
    this.#positions.add(position);
    this.#smoothed.add(this.#smoothed.ago(0) + SMOOTHING * (position - this.#smoothed.ago(0)));
    const rise = SMOOTHING * (stress - this.#stress);
    if (FLOOR < this.#stress && this.#stress < SATURATED) this.#add(this.#stress, rise);
    this.#stress += rise;
    this.#ticks++;
    // The first guess is shifted to agree with what is happening now.
    if (!this.isKnown) this.#drift = rise - this.#gain * this.#smoothed.ago(this.delay) + this.#decay * this.#stress;
    else if (this.#ticks % REFIT === 0) this.#fit();
  }

  forget(share) {
    for (let index = 0; index < ALL_SUMS; index++) this.sums[index] *= 1 - share;
  }

  /** Once all that is already on its way has arrived: a Smith predictor. */
  forecast(stress) {
    for (let ticks = this.delay - 1; ticks >= 0; ticks--) {
      stress = Math.max(stress + this.#gain * this.#positions.ago(ticks) - this.#decay * stress + this.#drift, 0);
    }
    return stress;
  }

  positionFor(stress, rise) {
    return (rise + this.#decay * stress - this.#drift) / this.#gain;
  }

  /** Only new evidence pushes out the old, so a long rest forgets nothing. */
  #add(stress, rise) {
    const { sums } = this;
    const weight = (stress - FLOOR) * (SATURATED - stress);
    this.forget(weight / REMEMBERED);
    sums[WEIGHT] += weight;
    sums[STRESS] += weight * stress;
    sums[STRESS_STRESS] += weight * (stress * stress);
    sums[RISE] += weight * rise;
    sums[STRESS_RISE] += weight * (stress * rise);
    for (let index = 0; index < DELAYS.length; index++) {
      const first = SHARED_SUMS + OWN_SUMS * index;
      const position = this.#smoothed.ago(DELAYS[index]);
      sums[first + POSITION] += weight * position;
      sums[first + POSITION_POSITION] += weight * (position * position);
      sums[first + POSITION_STRESS] += weight * (position * stress);
      sums[first + POSITION_RISE] += weight * (position * rise);
    }
  }

  /** By ridge regression towards the first guess. A name of two words is a sum of centred products. */
  #fit() {
    if (!this.isKnown) return;
    const { sums } = this;
    const stress = sums[STRESS] / sums[WEIGHT];
    const rise = sums[RISE] / sums[WEIGHT];
    const stressStress = Math.max(sums[STRESS_STRESS] - sums[STRESS] * stress, 0) + DECAY_WEIGHT;
    const stressRise = sums[STRESS_RISE] - sums[STRESS] * rise - DECAY_WEIGHT * USUAL_DECAY;
    let best = -Infinity;
    for (let index = 0; index < DELAYS.length; index++) {
      const first = SHARED_SUMS + OWN_SUMS * index;
      const total = sums[first + POSITION];
      const position = total / sums[WEIGHT];
      const positionPosition = sums[first + POSITION_POSITION] - total * position + GAIN_WEIGHT;
      const positionStress = sums[first + POSITION_STRESS] - total * stress;
      const positionRise = sums[first + POSITION_RISE] - total * rise + GAIN_WEIGHT * this.#usualGain;
      const determinant = Math.max(positionPosition * stressStress - positionStress * positionStress, 1e-9);
      const gain = Math.max((positionRise * stressStress - positionStress * stressRise) / determinant, LEAST_GAIN);
      const decay = clamp((gain * positionStress - stressRise) / stressStress, 0, MOST_DECAY);
      const explained =
        gain * (2 * positionRise - gain * positionPosition + 2 * decay * positionStress) - decay * (2 * stressRise + decay * stressStress);
      if (explained > best) {
        best = explained;
        this.delay = DELAYS[index];
        this.#gain = gain;
        this.#decay = decay;
        this.#drift = rise - gain * position + decay * stress;
      }
    }
  }
}

/** A ring buffer that reaches back as far as the longest delay. */
class History {
  #values = new Float64Array(DELAYS.at(-1) + 1);
  #latest = 0;

  add(value) {
    this.#latest = (this.#latest || this.#values.length) - 1;
    this.#values[this.#latest] = value;
  }

  ago(ticks) {
    return this.#values[(this.#latest + ticks) % this.#values.length];
  }
}
