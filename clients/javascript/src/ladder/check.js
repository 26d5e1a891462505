// Refusing a ladder that could not be played.

import { isPacing } from "../pacing/check.js";
import { having, isNumber, isObject, isText, listOf, mapOf, maybe, rowOf } from "../shapes.js";
import { ladderOf, TICKET_DIGITS } from "./experiment.js";

const [FORMATS, REMEDY] = [[1, 2, 3], "Make one with `sparring export`."];

const numbers = (...names) => Object.fromEntries(names.map((name) => [name, isNumber]));
const someOf = (check) => (value) => listOf(check)(value) && value.length > 0;
const isTriple = rowOf(isNumber, isNumber, isNumber);
const isLine = rowOf(isNumber, isNumber, isNumber, isNumber);
const isHint = having({ name: isText, in_context: mapOf(isNumber), ...numbers("unit", "usual", "per_level", "tilt", "spread", "strength") });
const isTracking = having({
  ...numbers("spacing", "cells", "variance", "drift", "anybody", "unusual", "handover", "improving", "trend", "believed"),
  ...numbers("loudest", "most_pull", "new_habit", "thrown_excuse", "thrown_below", "thrown_share", "fewest_losses"),
  ...numbers("patience", "most_patience", "fading", "hysteresis"),
  practice: someOf(isNumber),
  hints: listOf(isHint),
  quitters: someOf(isTriple),
  loss_rates: someOf(isNumber),
  sooner_in: mapOf(isNumber),
});
const isHypothesis = having({ ...numbers("slope", "variance", "drift"), noise: someOf(isTriple) });
const hasGroupFields = having({ label: isText, limit: isNumber, adapts: (value) => typeof value === "boolean", changes: isObject });

/** Throws, with the cause, unless it is a sound ladder of this game. */
export function checkLadder(ladder, game) {
  if (!isObject(ladder)) throw new TypeError("The ladder must be the parsed JSON of its file, not text, a path or a list.");
  if (ladder.then) throw new TypeError("The ladder must be the parsed JSON of its file, not a promise of it. Add `await`.");
  if (Number.isInteger(ladder.format) && ladder.format > FORMATS.at(-1)) {
    throw new Error("This ladder has a newer format. Update Sparring's client in your game.");
  }
  if (!isText(ladder.game) || !ladder.game) throw new Error(`This is not a ladder of ${game}: it names no \`game\`. ${REMEDY}`);
  if (ladder.game.normalize() !== String(game).normalize()) {
    throw new Error(`This is not a ladder of ${game}, but of ${ladder.game}. Check the game's name.`);
  }
  const name = damagedField(ladder);
  if (name) throw new Error(`This is not a ladder of ${game}: its \`${name}\` is missing or malformed. ${REMEDY}`);
}

function damagedField(ladder) {
  return Object.entries(fieldsOf(ladder)).find(([name, check]) => !check(ladder[name]))?.[0];
}

/** A check for each field. A later one may rely on those before it. */
function fieldsOf(ladder) {
  const isIndex = (value) => Number.isInteger(value) && value >= 0 && value < ladder.rungs.length;
  const byRung = (check) => (value) => listOf(check)(value) && value.length === ladder.rungs.length;
  const isNameIn = (field) => (name) => !name || Object.hasOwn(ladder[field] ?? {}, name);
  const hasNames = having({ measure: isNameIn("measures"), limits: isNameIn("limits") });
  const isAim = (one) => hasNames(one) && (one.ramp ? isLine(one.ramp) : isNumber(one.measure ? one.target : one.catch_rate));
  const hasTiers = (tiers) => !tiers.length || ladder.rungs.every(({ knobs }) => tiers[knobs.tier - 1]);
  const isGroup = (one) => hasGroupFields(one) && !damagedField(ladderOf(ladder, one));
  const takesAll = (groups) => groups.some((one) => one.limit >= 16 ** TICKET_DIGITS);
  return {
    format: (value) => FORMATS.includes(value),
    rungs: someOf(having({ difficulty: isNumber, reach: rowOf(isIndex, isIndex), knobs: isObject, brains: isObject })),
    tracking: maybe(isTracking),
    skill: (value) => ladder.tracking || having(numbers("variance", "drift"))(value),
    spans: mapOf(isNumber),
    brains: isObject,
    personalities: maybe(mapOf(mapOf(isNumber))),
    challenge_step: maybe(isNumber),
    measures: maybe(mapOf(having({ ...numbers("unit", "scale"), added: byRung(isNumber), hypotheses: someOf(isHypothesis) }))),
    limits: maybe(mapOf(having({ knobs: mapOf(byRung(() => true)), levels: byRung(isNumber), rungs: rowOf(isIndex, isIndex) }))),
    pacing: () => [ladder, ...Object.values(ladder.limits ?? {})].every(having({ pacing: maybe(isPacing) })),
    measure: isNameIn("measures"),
    [ladder.measure ? "target" : "catch_rate"]: isNumber,
    contexts: mapOf((one) => isAim(one) && isNumber(one.difficulty)),
    patterns: maybe(listOf((one) => isAim(one) && someOf(isText)(one.parts))),
    unseen: maybe(mapOf(having({ ...numbers("difficulty", "variance"), families: mapOf(isLine) }))),
    repertoire: maybe((tiers) => listOf(someOf(isObject))(tiers) && hasTiers(tiers)),
    experiment: maybe(having({ name: isText, groups: (groups) => listOf(isGroup)(groups) && takesAll(groups) })),
  };
}
