// Numbers from a game loop, which may be anything.

import { clamp } from "../maths.js";

export const ANY_AMOUNT = 1e15;

/** Cut off at these ends. NaN for what is not a number. */
export const numberIn = (given, low, high) => (typeof given === "number" || typeof given === "boolean" ? clamp(+given, low, high) : NaN);
