// An axis gives a value's `place` from 0 to 1, and has `ticks`: pairs of a value and its label.

import { day, exact, moment, percent } from "../words.js";

const [MINUTE, DAY] = [60_000, 86_400_000];
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

const between = (low, high) => (value) => (high === low ? 0.5 : (value - low) / (high - low));
const distinct = (ticks) => ticks.filter(([, label], index) => label !== ticks[index - 1]?.[1]);

export const rangeAxis = (low, high, label = exact) => ({ place: between(low, high), ticks: [low, (low + high) / 2, high].map((value) => [value, label(value)]) });
export const shareAxis = rangeAxis(0, 1, percent);

/** From 0 to round numbers that hold all the values. Whole numbers get whole ticks. */
export function amountAxis(values, label = exact) {
  const rounded = (size) => {
    const unit = 10 ** Math.floor(Math.log10(size));
    return size && unit * [1, 2, 4, 6, 8, 10].find((times) => times * unit >= size);
  };
  const [low, high] = [0 - rounded(-Math.min(0, ...values)), rounded(Math.max(0, ...values))];
  return rangeAxis(low, Math.max(high, values.every(Number.isInteger) && !low ? 2 : 0), label);
}

export function choiceAxis(choices) {
  const named = choices.length > 3 ? [choices[0], choices.at(-1)] : choices;
  return { place: (choice) => between(0, choices.length - 1)(choices.indexOf(choice)), ticks: named.map((choice) => [choice, choice]) };
}

/** For things side by side, such as bars, by their index. */
export function slotAxis(labels) {
  const indexes = labels.length < 8 ? [0, labels.length - 1] : QUARTERS.map((share) => Math.round(share * (labels.length - 1)));
  return { place: (index) => (index + 0.5) / labels.length, ticks: distinct(indexes.map((index) => [index, labels[index]])) };
}

export function timeAxis(times) {
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const [shares, label] = last - first > 4 * DAY ? [QUARTERS, (time) => day(time)] : [last - first > MINUTE ? [0, 1] : [0.5], moment];
  return { place: between(first, last), ticks: distinct(shares.map((share) => first + share * (last - first)).map((time) => [time, label(time)])) };
}
