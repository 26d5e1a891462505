// Checks of what a ladder or a save says of pacing. Without them, a mistake would show only in the middle of a round.

import { having, isNumber, listOf, mapOf, maybe } from "../shapes.js";

const isFlag = (value) => typeof value === "boolean";
const hasRangeFields = having({
  easy: isNumber, hard: isNumber, easiest: isNumber, hardest: isNumber, start: isNumber, whole: isFlag, logarithmic: isFlag, choices: Array.isArray,
});
const isWaves = having({ peak: isNumber, rest: isNumber, cycle: (value) => isNumber(value) && value > 0 });

function isRange(knob) {
  if (!hasRangeFields(knob) || knob.easiest === knob.hardest) return false;
  const ends = [knob.easy, knob.hard, knob.easiest, knob.hardest];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  return (!knob.logarithmic || low > 0) && (!knob.choices.length || (low >= 0 && high <= knob.choices.length - 1));
}

export const isMemory = having({ ceiling: isNumber, trim: isNumber, seed: isNumber, sums: listOf(isNumber), scope: isNumber });
export const isPacing = having({
  waves: maybe(isWaves), knobs: mapOf(isRange), scope: isNumber, arousal: isNumber, shift: isNumber, rounds: isNumber, memory: maybe(isMemory),
});
