// Checkpoints of rounds in progress, and the changes that answer them.

import { toJson } from "../json.js";
import { warnOnce } from "../logs.js";
import { cutToSize, LARGEST } from "../results.js";
import { having, isNumber, isObject, isShare, mapOf, maybe } from "../shapes.js";
import { keepLatest } from "../values.js";
import { Connection } from "./connection.js";

const FOLLOWED_ROUNDS = 16; // the latest that had a checkpoint or a report
const [CHECKPOINT_GAP, CHECKPOINT_WAIT] = [1, 6]; // seconds: of play between two, and that the server may think

const isChange = having({ time: isNumber, brains: isObject, personalities: isObject });
const isTotal = (value) => isNumber(value) && Math.abs(value) <= LARGEST;
// Any that the server would refuse would cost the result all its other parts.
const areTotals = having({ time: isTotal, fitness: maybe(mapOf(isTotal)), measures: maybe(mapOf(isTotal)), margin: maybe(isShare) });

/** Sends one at a time, on a connection of its own, so that no other call waits. Nothing is saved. */
export class Checkpoints {
  #save; #connection;
  #rounds = new Map();
  #isSending = false;

  constructor(save, url, game) {
    [this.#save, this.#connection] = [save, new Connection(url, game, CHECKPOINT_WAIT)];
  }

  send(setup, time, parts) {
    if (this.#isSending || setup.offline || setup.mode !== "adapt") return false;
    const round = this.#follow(setup);
    try {
      if (round.isOver || Math.abs(time - round.sentAt) < CHECKPOINT_GAP) return false;
      const path = `/${encodeURIComponent(setup.player)}/rounds/${encodeURIComponent(setup.id)}/checkpoint`;
      const [text, count] = [checkpointJson(time, round.taken, parts ?? {}), round.taken.length];
      setTimeout(() => this.#ask(round, count, path, text).finally(() => (this.#isSending = false))); // the save is read outside the game's frame
    } catch (error) {
      warnOnce(`Sparring cannot send a checkpoint: ${error.message}`, "checkpoint");
      return false;
    }
    [round.sentAt, this.#isSending] = [time, true];
    return true;
  }

  take(setup, time, totals) {
    const round = this.#rounds.get(setup.id);
    if (!round?.waiting) return null;
    const change = { ...round.waiting, ...totalsAt(time, round.waiting, totals) };
    round.waiting = null;
    round.taken.push(change);
    return structuredClone(change);
  }

  /** Gives the result's `changes`, if it has any. */
  finish(setup) {
    const round = this.#follow(setup);
    [round.waiting, round.isOver] = [null, true];
    return round.taken.length ? round.taken : undefined;
  }

  #follow({ id }) {
    const round = this.#rounds.get(id) ?? { taken: [], waiting: null, sentAt: Infinity, isOver: false };
    return keepLatest(this.#rounds, id, round, FOLLOWED_ROUNDS);
  }

  /** The exchanges will tell of a server that is away. */
  async #ask(round, count, path, text) {
    const { status, body, error } = await this.#connection.post(path, text, this.#save.registeredAccount()?.token, CHECKPOINT_WAIT);
    if ([404, 413, 422].includes(status)) warnOnce(`Sparring's server refused a checkpoint: ${error ?? status}`, "checkpoint");
    const isCurrent = round.taken.length === count && !round.isOver;
    if (isCurrent && status === 200 && (body.change === null || isChange(body.change))) round.waiting = body.change;
  }
}

function checkpointJson(time, changes, parts) {
  if (!isNumber(time)) throw new TypeError(`time must be a finite number, not ${time}.`);
  const { bare, more, trace, decisions } = cutToSize({ time: Math.max(time, 0), changes }, parts);
  const fields = [trace && `"trace":${trace}`, decisions && `"decisions":${decisions}`, more.slice(1, -1), bare.slice(1, -1)];
  return `{${fields.filter(Boolean)}}`;
}

/** Copies of those that the game gave, or none if any is unsound: then the checkpoint's stand. */
function totalsAt(time, change, totals) {
  try {
    const given = ["fitness", "measures", "margin"].map((name) => [name, totals?.[name] ?? undefined]);
    const copy = JSON.parse(toJson({ time: Math.max(time, change.time), ...Object.fromEntries(given) }));
    return areTotals(copy) ? copy : {};
  } catch {
    return {};
  }
}
