// Learns one player's neutral face, then turns the face in each frame into action units or a gap.

import { alignFace, degreesBetween } from "./pose.js";
import { mapValues, measure, strengths } from "./units.js";

// Both take medians, which pass over a blink or a frame in which the model slipped.
const NEUTRAL_FRAMES = 15;
const SMOOTHED_FRAMES = 3;
const MAX_TURN_FROM_CAMERA = 40; // degrees
const MAX_TURN_FROM_NEUTRAL = 25;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const medians = (rows) => mapValues(rows[0], (_, key) => median(rows.map((row) => row[key])));

export class Reader {
  #neutral = null;
  #frames = [];

  get isCalibrated() {
    return this.#neutral !== null;
  }

  /** Gives a `state`, and `units` if that is "reading". */
  read(face) {
    const { depth, points } = alignFace(face);
    if (this.#isTurnedAway(depth)) return this.skip("turned");
    this.#frames.push({ depth, measures: measure(points) });
    if (!this.isCalibrated && this.#frames.length >= NEUTRAL_FRAMES) this.#neutral = this.#typicalFrame();
    if (!this.isCalibrated) return { state: "calibrating" };
    this.#frames = this.#frames.slice(-SMOOTHED_FRAMES);
    if (this.#frames.length < SMOOTHED_FRAMES) return { state: "settling" };
    return { state: "reading", units: strengths(this.#typicalFrame().measures, this.#neutral.measures) };
  }

  /** Nothing is smoothed across a gap. */
  skip(state) {
    if (this.isCalibrated) this.#frames = [];
    return { state: state === "settling" && !this.isCalibrated ? "calibrating" : state };
  }

  #isTurnedAway(depth) {
    if (degreesBetween(depth, [0, 0, 1]) > MAX_TURN_FROM_CAMERA) return true;
    return this.isCalibrated && degreesBetween(depth, this.#neutral.depth) > MAX_TURN_FROM_NEUTRAL;
  }

  #typicalFrame() {
    return {
      depth: Object.values(medians(this.#frames.map((frame) => frame.depth))),
      measures: medians(this.#frames.map((frame) => frame.measures)),
    };
  }
}
