// What was played, thinned so that a round of any length stays small.

const MOST_MOMENTS = 300;

/** A moment has a `time`, `stress` or null, `target`, `phase` and `knobs`. */
export class Recording {
  #moments = [];
  #stride = 2; #ticks = 0;

  /** At each tick. */
  add(moment) {
    if (this.#ticks++ % this.#stride === 0) this.#moments.push(moment);
    if (this.#moments.length > MOST_MOMENTS) {
      this.#moments = this.#moments.filter((_, index) => index % 2 === 0);
      this.#stride *= 2;
    }
  }

  columns(last, names) {
    const moments = [...this.#moments.filter((one) => one.time < last.time - 0.01), last];
    return {
      times: moments.map((one) => rounded(one.time, 2)),
      stress: moments.map((one) => one.stress && rounded(one.stress, 3)),
      target: moments.map((one) => rounded(one.target, 3)),
      phases: moments.map((one) => one.phase),
      knobs: Object.fromEntries(names.map((name) => [name, moments.map((one) => shortened(one.knobs[name]))])),
    };
  }
}

const rounded = (number, places) => Number(number.toFixed(places));

/** To the seven digits of an engine's own numbers. */
const shortened = (setting) => (typeof setting === "number" && !Number.isInteger(setting) ? Number(setting.toPrecision(7)) : setting);
