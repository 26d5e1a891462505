// The player's group in a ladder's experiment, and that group's own ladder.

import { sha256 } from "../sha256.js";

export const TICKET_DIGITS = 6; // hexadecimal ones

/** Undefined unless the ladder has an experiment with such a group. */
export const findGroup = (ladder, label) => ladder?.experiment?.groups.find((group) => group.label === label);

/** As the server would, for a newcomer of this name. */
export function drawGroup({ name, groups }, player) {
  const ticket = parseInt(sha256(`${name}/${player}`).slice(0, TICKET_DIGITS), 16);
  return groups.find((group) => ticket < group.limit);
}

export const ladderOf = (ladder, group) => ({ ...ladder, ...group.changes, experiment: null });
