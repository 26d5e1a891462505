// A round's result: reading it, and cutting it to what the service takes.

import { bytesIn, toJson } from "./json.js";
import { clamp } from "./maths.js";
import { isObject } from "./shapes.js";
import { own } from "./values.js";

export const OUTCOMES = ["caught", "won", "timeout", "quit"];
export const [MOST_DECISIONS, MOST_BYTES] = [10_000, 9_999_000]; // that the service takes in a result
export const LARGEST = 1e15; // the size at which a value is cut off

export const isInput = (value) => Number.isFinite(value) || typeof value === "boolean";

/** Null unless the result has a number for it. */
export function valueOf(name, result) {
  const value = own(["duration", "margin"].includes(name) ? result : (result.measures ?? {}), name);
  return typeof value === "number" ? clamp(value, -LARGEST, LARGEST) : null;
}

/** The name and setting of each that was moved to suit a stranger. One who quit may have walked away long before. */
export function correctedKnobs({ outcome, pacing }) {
  return outcome !== "quit" && isObject(pacing?.corrected) ? Object.entries(pacing.corrected) : [];
}

/** The latest that the service takes, with their inputs as a twin reads them. */
export function tidy(decisions) {
  const numbers = (inputs) =>
    Object.entries(inputs ?? {}).filter(([, value]) => isInput(value)).map(([name, value]) => [name, clamp(value, -LARGEST, LARGEST)]);
  return [...decisions].slice(-MOST_DECISIONS).map((one) => ("inputs" in one ? { ...one, inputs: Object.fromEntries(numbers(one.inputs)) } : one));
}

/** A result as the outbox saves it. */
export function pack(id, result, parts) {
  const { bare, more, trace, decisions } = cutToSize(result, parts);
  return toTexts(id, bare, more, trace, decisions);
}

/** Four parts as JSON, cut to the service's size: first the trace, then the earliest decisions. */
export function cutToSize(result, { trace, decisions, ...rest }) {
  decisions = tidy(decisions ?? []);
  if (decisions.length && !decisions.some((one) => Object.keys(one.inputs ?? {}).length)) {
    [rest.decisions, decisions] = [decisions, []]; // small enough to keep for long
  }
  const [bare, more, written] = [toJson(result), toJson(rest), []];
  let room = MOST_BYTES - bytesIn(bare + more);
  for (const text of decisions.reverse().map(toJson)) {
    if (bytesIn(text) >= room) break;
    room -= bytesIn(text) + 1;
    written.push(text);
  }
  trace &&= toJson(trace);
  return { bare, more, trace: trace && bytesIn(trace) <= room ? trace : null, decisions: written.length ? `[${written.reverse()}]` : null };
}

/** From parts that are JSON already. */
export function toTexts(id, bare, more, trace, decisions) {
  const bulk = trace || decisions ? `{"trace":${trace ?? null},"decisions":${decisions ?? null}}` : null;
  return { round: `{"id":${JSON.stringify(id)},"bare":${bare},"more":${more}}`, bulk };
}
