// Generated from ../sparring.d.ts by tools/package_javascript.py. Do not edit.
export as namespace Sparring;

/** How a round ended. `timeout` is a round cut short by the clock, and `quit` one that the player left. */
export type Outcome = "caught" | "won" | "timeout" | "quit";
export type Challenge = "easy" | "normal" | "hard";
/** A setting for each knob in the game's file. Give `Client` your own type in its place, to have them checked. */
export type Knobs = Record<string, number | string>;
/** A weight from 0 to 1 for each of an NPC's actions. */
export type Personality = Record<string, number>;
/** What the player could see. True and false count as 1 and 0, and anything else but a finite number as missing. */
export type Inputs = Readonly<Record<string, number | boolean | null | undefined>>;
/** Names, in an array or a Set. */
export type Actions<Action extends string = string> = readonly Action[] | ReadonlySet<Action>;
/** Numbers, in an array or a typed array. */
export type Column = ArrayLike<number>;
/** Where a wave is. */
export type WavePhase = "building" | "peak" | "fading" | "resting";
/** A round with no waves is `steady`. */
export type Phase = WavePhase | "steady";
/** The pressure on one player, from 0 to 1. Null, undefined and NaN mean that it is not known. */
export type OwnStress = number | null | undefined;
/** One player's, or a party's, of which the highest counts. */
export type Stress = OwnStress | ArrayLike<OwnStress> | ReadonlyMap<unknown, OwnStress> | Readonly<Record<string, OwnStress>>;

/** The parsed file from `sparring export`. */
export interface Ladder {
  format: number;
  game: string;
  rungs: readonly unknown[];
}

/** An NPC's controller, for `decide`. */
export interface Brain {
  inputs: string[];
  layers: { weights: number[][]; biases: number[]; activation: "linear" | "sigmoid" }[];
  outputs: string[];
}

/** What a round is played with. */
export interface Played<K = Knobs> {
  /** Empty if there is no ladder and no server has ever answered. */
  knobs: K;
  /** By NPC. Text names one of the game's own scripts. */
  brains: Record<string, Brain | string>;
  /** By NPC. */
  personalities: Record<string, Personality>;
  /** For a `Pacer`, if the round is paced. */
  pacing?: object;
}

/** What a pacer played, in equally long columns. */
export interface Paced {
  times: number[];
  stress: (number | null)[];
  target: number[];
  phases: Phase[];
  /** The settings of each live knob. */
  knobs: Record<string, (number | string)[]>;
  /** With no waves: the settings that suited a stranger, of the live knobs that moved. */
  corrected: Record<string, number | string>;
  /** What it has learned of the player. */
  memory: object | null;
}

/** The answer to a checkpoint. It has only the NPCs that change. */
export interface Change extends Pick<Played, "brains" | "personalities"> {
  reason: string;
  /** When it was taken. The totals below are that moment's, or else the checkpoint's. */
  time: number;
  fitness: Record<string, number>;
  measures: Record<string, number>;
  margin: number | null;
}

/** One round's setup. Hand it back to `report`. */
export interface Setup<K = Knobs> extends Played<K> {
  id: string;
  /** Why it was chosen, in a sentence or two. */
  reason: string;
  /** Whether the client made it, and not a server. */
  offline: boolean;
  context: string | null;
  challenge: Challenge | null;
  mode?: "adapt" | "watch" | "freeze" | "control" | "ladder";
  version?: string;
  /** In an experiment: the player's, as EXPERIMENT/GROUP. */
  group?: string;
  /** Only from a ladder: the rung, counted from 0. */
  rung?: number;
  /** Only from a server: the expected catch rate or median. */
  forecast?: number | null;
  /** Only from a server: the catch rate or target that the round was set up for. */
  aim?: number | null;
  /** Only from a server: for the game's own luck. */
  seed?: number;
  number?: number;
  player?: string;
  party?: string[];
  support?: number;
  snapshot?: number;
  pool?: number;
}

/** One choice of the player's, or `count` alike. */
export interface Decision {
  chosen: string | null;
  available?: Actions;
  inputs?: Inputs;
  count?: number;
  /** Who decided, if several people share the round. */
  player?: string;
  /** Or which NPC, if it was one's script that decided. */
  npc?: string;
}

/** Equally long columns, with a row for each actor at each moment. */
export interface Trace {
  time: Column;
  actor: readonly string[];
  /** Each is "player", "opponent" or "ally". */
  role: readonly string[];
  x: Column;
  y: Column;
  state?: readonly (string | null)[];
}

export interface Result {
  /** In seconds. */
  duration: number;
  outcome: Outcome;
  /** How much the player liked it, from 0 to 1. `rate` gives one later. */
  rating?: number | null;
  /** How comfortably the player survived, from 0 to 1. */
  margin?: number | null;
  measures?: Readonly<Record<string, number>>;
  decisions?: readonly Decision[];
  trace?: Trace | null;
  /** NPCs with a slot who took no part. */
  absent?: readonly string[];
  /** By NPC. */
  fitness?: Readonly<Record<string, number>>;
  events?: readonly { time: number; name: string }[];
  series?: Readonly<Record<string, { times: Column; values: ArrayLike<number | null> }>>;
  origin?: "person" | "bot" | "pilot";
  /** A `Pacer`'s `played()`. `report` adds that of the client's own. */
  pacing?: Paced | null;
  /** `report` adds those that were taken. */
  changes?: readonly Change[];
}

/** A round's running totals. */
export type Totals = Pick<Result, "fitness" | "measures" | "margin">;
/** The whole of a round so far. */
export type Checkpoint = Totals & Pick<Result, "decisions" | "absent" | "trace">;

/** Texts by key, as in localStorage. */
export interface KeyValueStorage {
  getItem(key: string): string | null | undefined;
  /** It should throw if the text is not saved. */
  setItem(key: string, text: string): unknown;
}

export interface Options {
  ladder?: Ladder | null;
  /** The service's address. Without one, the client plays its ladder and keeps no rounds for upload. */
  url?: string | null | undefined;
  /** The game's key, if the service has keys. */
  key?: string | null | undefined;
  /** Where Node saves; by default `~/.sparring`. A browser saves to localStorage. */
  folder?: string | undefined;
  /** In place of the folder or localStorage. */
  storage?: KeyValueStorage | undefined;
  /** Seconds after which `nextRound` stops waiting for the server; by default 1, or 3 for a working https one. */
  patience?: number | undefined;
  /** Further seconds that the server may take to finish learning from the last round; by default 0. */
  wait?: number | undefined;
}

/** The other players of a co-op round. */
export interface Party {
  /** Each one's `name`. */
  party?: readonly string[];
  /** With keys, each one's `token` by name. */
  tokens?: Readonly<Record<string, string>>;
}

/** One player of one game. */
export class Client<K = Knobs> {
  /** @throws If the ladder is another game's, malformed or of a newer format, or the url is not http or https. */
  constructor(game: string, player: string | number, options?: Options);
  /** What the server calls this player. With keys it has a random ending. */
  readonly name: string;
  /** With keys, what another player needs to open a round with this one. Null until a server answers. */
  readonly token: string | null;
  /** The player's choice, or null. */
  readonly challenge: Challenge | null;
  /** The player's choice, from the next round on. It is saved. */
  setChallenge(challenge: Challenge): void;
  /**
   * How much the player liked the last round reported, from 0 to 1. A later rating replaces it.
   * Gives whether it is safely saved. With no `url`, or no round yet, there is nothing to save.
   */
  rate(rating: number): boolean;
  /** The setup for a round in this context, such as a level. It is made offline if no server answers in time. */
  nextRound(context?: string | number | null, party?: Party): Promise<Setup<K>>;
  /** The round's `Pacer.pace`. It needs no server, and `report` sends what was played. */
  pace(setup: Setup<K>, time: number, stress: Stress, arousal?: number | null): Readonly<K>;
  /** The round's phase, as for its music and drops. */
  phase(setup: Setup<K>): Phase;
  /** The round's `Pacer.hold`. */
  hold(setup: Setup<K>, phase: WavePhase | null): void;
  /** The one behind `pace` for this round, which also has the `target` stress. */
  pacer(setup: Setup<K>): Pacer<K>;
  /**
   * Asks the server for new brains or personalities for a round in progress. It never waits or throws.
   * @param time In seconds since the round began.
   * @returns Whether it is being sent. It is dropped if the round is offline, not adapted or reported, if one is still
   * under way, or within a second of the last.
   */
  checkpoint(setup: Setup<K>, time: number, parts?: Checkpoint): boolean;
  /**
   * The newest answer to a checkpoint, once, or null. `report` says that it was played from `time` on.
   * @param totals The round's now. By default they are the checkpoint's, which will do if that was a moment ago.
   */
  takeChange(setup: Setup<K>, time: number, totals?: Totals): Change | null;
  /**
   * Saves a round's result, and uploads it in the background.
   * @returns Whether it is safely saved. One that is not, as on a full disk, is still uploaded from memory.
   * @throws If the setup is still a promise, the outcome is unknown, or a number is not finite.
   */
  report(setup: Setup<K>, result: Result): boolean;
  /** Tries to upload now, and gives the number of results that still wait. */
  flush(): Promise<number>;
}

/** Paces one round. A client makes its own; a headless build uses this directly. */
export class Pacer<K = Knobs> {
  /** If the setup has no `pacing`, its knobs never change. */
  constructor(setup: Pick<Played<K>, "knobs" | "pacing">);
  readonly phase: Phase;
  /** The stress that is wanted now, or null if the round is not paced. */
  readonly target: number | null;
  /**
   * All the knobs, with the live ones as they should be now. Call it at any rate. No time or stress makes it throw.
   * @param time In seconds since the round began. A jump counts as a short gap, and a step back as none.
   * @param arousal From 0 to 1. It adds to stress only if the game's file has `goal.emotion`.
   * @returns The same frozen object, until a knob changes.
   */
  pace(time: number, stress: Stress, arousal?: number | null): Readonly<K>;
  /**
   * Goes to this phase and stays in it, as for a boss or a cutscene. Null lets the waves go on. With no waves, any keeps the knobs still.
   * @throws If there is no such phase.
   */
  hold(phase: WavePhase | null): void;
  /** The `pacing` of the round's result, or null if nothing was paced. */
  played(): Paced | null;
}

/** A ready measure of one player's stress. Make one for each round. */
export class StressMeter {
  /**
   * @param crowd How many close enemies make for a stress of 0.63 at full health; by default 4.
   * @throws If that is not above 0.
   */
  constructor(crowd?: number);
  /**
   * The stress now, from 0 to 1. Call it at any rate. What is not a number counts as left out.
   * @param time In seconds.
   * @param damage Taken since the last call, as a share of full health; by default 0.
   * @param enemies How many are close enough to matter; by default 0.
   * @param health What is left, as a share of full health; by default 1.
   */
  update(time: number, damage?: number, enemies?: number, health?: number): number;
}

/** The first highest of a brain's legal outputs, or null if none is legal. `inputs` has a number for each of its inputs. */
export function decide(brain: Brain, inputs: Readonly<Record<string, number | boolean>>, legal?: Actions | null): string | null;

/** One of the available actions, in proportion to weight, or null if there is none. A `roll` from 0 to 1 makes it reproducible. */
export function pick<Action extends string = string>(personality: Personality, available?: Actions<Action> | null, roll?: number | null): Action | null;

/** A model of one player's decisions, as an order carries it. */
export interface TwinModel {
  format?: number;
  modes: readonly object[];
}

/** Decides as one player does, for one simulated round. */
export class Twin {
  /** Give it an order's `twin` and `seed`. */
  constructor(model: TwinModel, seed: number);
  /** One of the available actions, or null if there is none. */
  decide<Action extends string = string>(inputs: Inputs, available?: Actions<Action> | null): Action | null;
}

/** One round for a simulator to play, by a `bot` with these traits or by a `twin`. */
export interface Order<K = Knobs> {
  setup: Played<K>;
  seed: number;
  context?: string | null;
  bot?: Record<string, number | string> | null;
  twin?: TwinModel | null;
  /** Whether the result should have decisions and a trace. */
  record?: boolean;
  /** Whether the decisions may be left out even so. */
  trace_only?: boolean;
}

/** In Node, be the game's simulator until Sparring is done. */
export function simulate<K = Knobs>(play: (order: Order<K>) => Result | Promise<Result>): Promise<void>;
