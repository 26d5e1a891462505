// Sparring's client for browsers and Node 20 or newer. Copy this file into your game; it needs nothing else.
//
//   const client = new Client("dungeon", "ann", { ladder, url: "http://127.0.0.1:8750" });
//   const setup = await client.nextRound();
//   client.report(setup, { duration: 41.5, outcome: "caught" });
//
// No call blocks. Without a server's answer the setup comes from the ladder, and results wait in local storage
// until a server takes them.

const OUTCOMES = ["caught", "won", "timeout", "quit"];
const [MOST_WAITING, MOST_TRACES] = [500, 5]; // rounds kept for a server, and the latest that keep their trace
const [MOST_MEASURED, LARGEST] = [30, 1e15]; // rounds kept of each measure, and the size at which its values are cut off
const REQUEST_SECONDS = 5;
const REFUSED = [400, 409, 413, 422]; // sending it again would not help
const ONE_RUNG = "With no server, the game plays the one setup that it has.";

export class Client {
  #game; #player; #ladder; #url; #key; #storage; #slot; #patience; #wait;
  #state = { skill: null, measures: {}, anchors: {}, anchor: null, last: null, served: null, outbox: [], account: null };
  #saved = null;
  #warned = new Set();
  #jobs = Promise.resolve();

  /**
   * ladder: the parsed file from `sparring export`.
   * url: the server, if there is one. key: the game's key, if the server needs it.
   * storage: anything with getItem and setItem; by default localStorage.
   * patience: the seconds after which nextRound stops waiting for the server.
   * wait: further seconds that the server may take to finish learning from the last round.
   */
  constructor(game, player, { ladder, url, key, storage, patience = 1, wait = 0 } = {}) {
    if (![1, 2].includes(ladder?.format ?? 1)) {
      throw new Error("This ladder has a newer format. Update Sparring's client in your game.");
    }
    if (ladder && (!ladder.format || ladder.game !== game)) {
      throw new Error(`This is not a ladder of ${game}. Make one with \`sparring export\`.`);
    }
    if (url && !/^https?:\/\//.test(url)) throw new Error(`The url must start with http:// or https://, unlike ${url}.`);
    [this.#game, this.#player, this.#ladder, this.#key] = [game, String(player), ladder, key];
    [this.#url, this.#patience, this.#wait] = [url?.replace(/\/+$/, ""), patience, wait];
    [this.#storage, this.#slot] = [storage, `sparring/${game}/${player}`];
    this.flush();
  }

  /** The setup: `knobs`, `brains`, `personalities`, `reason` and whether it is `offline`. It never rejects. */
  nextRound(context = null) {
    context = context === null ? null : String(context);
    return new Promise((resolve) => {
      let isDone = false;
      const settle = (setup) => {
        if (!isDone && setup) this.#remember(setup);
        if (!isDone) resolve({ ...(setup ?? this.#fallBack(context)), context });
        isDone = true;
        clearTimeout(timer);
      };
      const timer = setTimeout(settle, 1000 * (this.#patience + this.#wait));
      if (!this.#url) return settle();
      this.#queue(async () => {
        if (isDone || !(await this.#upload()) || isDone) return settle();
        const [, setup] = await this.#call("POST", `/rounds?wait=${this.#wait}`, JSON.stringify({ context }));
        settle(setup.id && setup.knobs ? { ...setup, offline: false } : undefined);
      });
    });
  }

  /** The result may also hold `margin`, `trace`, `measures`, `decisions`, `absent` and so on. Saved on return. */
  report(setup, { duration, outcome, trace, ...more }) {
    if (!OUTCOMES.includes(outcome)) throw new Error(`outcome must be one of ${OUTCOMES.join(", ")}.`);
    if (!(Number.isFinite(duration) && duration >= 0)) {
      throw new Error("duration must be a finite number from 0 up.");
    }
    const { id, context, knobs, brains, personalities, mode, version } = setup;
    const played = { knobs, brains, personalities, mode, version };
    const body = toJson({ duration, outcome, context, setup: played });
    const entry = { id, body, more: toJson(more), trace: trace && toJson(trace) };
    const state = this.#load();
    if (!mode || state.last?.id === id) return;
    this.#learn(setup, { ...more, duration, outcome });
    state.last = { ...JSON.parse(body).setup, id }; // a copy, since the game may change its own
    state.outbox = [...state.outbox, entry].slice(-MOST_WAITING);
    for (const older of state.outbox.slice(0, -MOST_TRACES)) older.trace = null;
    this.#save();
    this.flush();
  }

  /** Try to upload now. Gives the number of results that still wait. */
  async flush() {
    if (this.#url) await this.#queue(() => this.#upload());
    return this.#load().outbox.length;
  }

  /** What the server calls this player. With keys it has a random ending. */
  get name() {
    return this.#load().account?.player ?? this.#player;
  }

  // The ladder.

  #fallBack(context) {
    const [ladder, { last }] = [this.#ladder, this.#load()];
    const repeats = last && (!ladder || ["watch", "freeze", "control"].includes(last.mode));
    const made = { id: randomHex(16), offline: true, personalities: this.#personalities(repeats ? last : ladder) };
    if (repeats) {
      return { ...structuredClone(last), ...made, reason: "With no server, the last setup is played again." };
    }
    if (!ladder) return { ...made, knobs: {}, brains: {}, reason: "With no server and no ladder, the game decides." };
    const [{ rungs }, index] = [ladder, this.#choose(context ?? "")];
    return {
      ...made,
      knobs: { ...rungs[index].knobs },
      brains: Object.keys(rungs[index].brains).length ? rungs[index].brains : ladder.brains,
      reason: rungs.length > 1 ? `Rung ${index + 1} of ${rungs.length} suits how you have played so far.` : ONE_RUNG,
      mode: "ladder",
      version: ladder.version,
      rung: index,
    };
  }

  #choose(context) {
    const { rungs, measures } = this.#ladder;
    const [difficulties, all] = [rungs.map((rung) => rung.difficulty), [0, rungs.length - 1]];
    const anchor = this.#state.anchors[`:${context}`] ?? this.#state.anchor;
    const reach = anchor === null ? all : rungs[nearest(difficulties, anchor, ...all)].reach;
    const [measure, aim] = this.#aim(context);
    if (measure) {
      const model = measures[measure];
      const [offset, slope] = track(model.hypotheses, this.#seen(measure, context), aim.own_share);
      return nearest(model.added, (levelOf(model, aim.target) - aim.level - offset) / slope, ...reach);
    }
    const [[mean, variance], situation] = [this.#skill(), this.#situation(context)];
    const rate = Math.min(Math.max(situation.catch_rate, 0.02), 0.98);
    const wanted = Math.log(rate / (1 - rate)) / sureness(variance) + mean - situation.difficulty;
    return nearest(difficulties, wanted, ...reach);
  }

  /** The measure that a context aims at, and how. Empty for a catch rate. */
  #aim(context) {
    let found = [];
    for (const [measure, model] of Object.entries(this.#ladder.measures ?? {})) {
      if (own(model.contexts, context)) return [measure, model.contexts[context]];
      if (model.usual && !own(this.#ladder.contexts, context)) found = [measure, model.usual];
    }
    return found;
  }

  /** The kept rounds, in the levels of this ladder. */
  #seen(measure, coming) {
    const model = this.#ladder.measures[measure];
    return (this.#state.measures[`:${measure}`] ?? []).flatMap(([position, context, value, bound]) => {
      const [aimedAt, aim] = this.#aim(context);
      if (aimedAt !== measure) return [];
      const added = model.added[Math.floor(position * (model.added.length - 1) + 0.5)];
      return [[levelOf(model, value) - aim.level, bound * Math.sign(model.scale), added, Number(context === coming)]];
    });
  }

  #remember(setup) {
    const { version } = this.#ladder ?? setup;
    this.#load().served = { personalities: structuredClone(setup.personalities), version };
    this.#save();
  }

  /** A server's last, unless the ladder's version has changed since: the game may have other NPCs. */
  #personalities(otherwise) {
    const { served } = this.#state;
    const holds = served && (!this.#ladder || served.version === this.#ladder.version);
    return structuredClone((holds ? served : otherwise)?.personalities ?? {});
  }

  /** From a server's rounds too, so that the ladder takes over where the server left off. */
  #learn(setup, result) {
    if (!this.#ladder || !("rung" in setup || Object.keys(setup.knobs).length)) return;
    const { rungs, spans } = this.#ladder;
    const distance = (index) =>
      Object.entries(rungs[index].knobs).reduce((sum, [name, ours]) => {
        const theirs = own(setup.knobs, name) ?? ours;
        const isNumber = own(spans, name) && typeof theirs === "number";
        return sum + (isNumber ? ((ours - theirs) / spans[name]) ** 2 : Number(ours !== theirs));
      }, 0);
    const index = setup.rung ?? least(distance, 0, rungs.length - 1);
    const [context, { difficulty }] = [setup.context ?? "", rungs[index]];
    this.#state.anchor = this.#state.anchors[`:${context}`] = difficulty;
    const [measure] = this.#aim(context);
    if (measure) this.#keep(measure, index / Math.max(rungs.length - 1, 1), context, result);
    else if (result.outcome !== "quit") this.#rate(difficulty + this.#situation(context).difficulty, result.outcome);
  }

  /** A bound of 1 says "at least this value", and -1 "at most". */
  #keep(measure, position, context, { duration, outcome, margin, measures }) {
    let [value, bound] = [own(measures ?? {}, measure), 0];
    if (measure === "duration") [value, bound] = [duration, Number(["timeout", "quit"].includes(outcome))];
    else if (outcome === "quit") return;
    else if (measure === "margin") {
      value = margin ?? (outcome === "caught" ? 0 : null);
      bound = (value === 1) - (value === 0);
    }
    if (typeof value === "number") {
      const kept = (this.#state.measures[`:${measure}`] ??= []);
      kept.push([position, context, Math.min(Math.max(value, -LARGEST), LARGEST), bound]);
      if (kept.length > MOST_MEASURED) kept.shift();
    } else if (!this.#warned.has(measure)) {
      this.#warned.add(measure);
      console.warn(`Sparring's goal is on ${measure}, but a result has no number for it.`);
    }
  }

  #rate(difficulty, outcome) {
    const [mean, variance] = this.#skill();
    const chance = sigmoid(sureness(variance) * (difficulty - mean));
    const [surprise, gain] = [Number(outcome === "caught") - chance, variance * sureness(variance)];
    const skill = [mean - gain * surprise, variance - gain ** 2 * chance * (1 - chance) + this.#ladder.skill.drift];
    this.#state.skill = skill.map((one) => Math.floor(one * 1e6 + 0.5) / 1e6);
  }

  #skill() {
    return this.#state.skill ?? [0, this.#ladder.skill.variance];
  }

  #situation(context) {
    return own(this.#ladder.contexts, context) ?? { difficulty: 0, catch_rate: this.#ladder.catch_rate };
  }

  /** Again before each use, since another tab may have played meanwhile. */
  #load() {
    try {
      const text = (this.#storage ?? localStorage).getItem(this.#slot);
      if (text && text !== this.#saved) Object.assign(this.#state, JSON.parse(text));
      this.#saved = text;
    } catch {
      // Storage is blocked or damaged; carry on with what is in memory.
    }
    return this.#state;
  }

  #save() {
    try {
      const text = JSON.stringify(this.#state);
      (this.#storage ?? localStorage).setItem(this.#slot, text);
      this.#saved = text;
    } catch (error) {
      console.warn(`Sparring cannot save: ${error.message}`);
    }
  }

  // The server, one job at a time.

  #queue(job) {
    return (this.#jobs = this.#jobs.then(job).catch(console.error));
  }

  /** Whether nothing is left waiting. */
  async #upload() {
    for (let entry; (entry = this.#load().outbox[0]); ) {
      const extras = [entry.more.slice(1, -1), entry.trace && `"trace":${entry.trace}`].filter(Boolean);
      const body = `{${[entry.body.slice(1, -1), ...extras].join(",")}}`;
      const [status, reply] = await this.#call("PUT", `/rounds/${encodeURIComponent(entry.id)}/result`, body);
      if (REFUSED.includes(status) && reply.error) {
        console.warn(`Sparring's server refused a result: ${reply.error}`);
        Object.assign(entry, { more: "{}", trace: null });
        if (extras.length) continue; // the round itself may still be sound
      } else if (reply.id !== entry.id) return false;
      this.#state.outbox = this.#load().outbox.filter(({ id }) => id !== entry.id);
      this.#save();
    }
    return true;
  }

  /** As this player, who first gets a token if the game has a key. */
  async #call(method, path, body) {
    const players = `${this.#url}/v1/games/${encodeURIComponent(this.#game)}/players`;
    if (this.#key && !this.#load().account) {
      const player = `${[...this.#player].slice(0, 100).join("")}-${randomHex(4)}`;
      const [, account] = await this.#request("POST", players, JSON.stringify({ player }), this.#key);
      if (!account.token) return [0, {}];
      this.#load().account = account;
      this.#save();
    }
    const address = `${players}/${encodeURIComponent(this.name)}${path}`;
    const [status, reply] = await this.#request(method, address, body, this.#state.account?.token);
    if (status === 401 && reply.error) this.#state.account = null; // the player was erased
    return [status, reply];
  }

  /** The status and the JSON object, or 0 and {} for anything less than a whole reply in time. */
  async #request(method, address, body, secret) {
    const headers = { "Content-Type": "application/json", ...(secret && { Authorization: `Bearer ${secret}` }) };
    const signal = AbortSignal.timeout(Math.round(1000 * (REQUEST_SECONDS + this.#wait)));
    try {
      const response = await fetch(address, { method, headers, body, signal, redirect: "error" });
      const reply = (await response.json()) ?? {};
      if ([401, 403, 404].includes(response.status)) console.warn(`Sparring's server says: ${reply.error}`);
      return [response.status, reply];
    } catch {
      return [0, {}];
    }
  }
}

/** The first highest of a brain's legal outputs, by name. `inputs` has a number for each of its inputs. */
export function decide(brain, inputs, legal = brain.outputs) {
  let totals;
  let values = brain.inputs.map((name) => {
    if (!Object.hasOwn(inputs, name)) throw new Error(`The brain needs the input ${name}.`);
    return inputs[name];
  });
  for (const { weights, biases, activation } of brain.layers) {
    totals = weights.map((row, index) => row.reduce((sum, weight, from) => sum + weight * values[from], biases[index]));
    values = activation === "sigmoid" ? totals.map(sigmoid) : totals;
  }
  // Before the last activation, which keeps the order but can round two outputs into a tie.
  const allowed = [...brain.outputs.keys()].filter((index) => legal.includes(brain.outputs[index]));
  return allowed.length ? brain.outputs[allowed[least((at) => -totals[allowed[at]], 0, allowed.length - 1)]] : null;
}

/** One of the available actions, in proportion to weight. A `roll` from 0 to 1 makes it reproducible. */
export function pick(personality, available = null, roll = null) {
  if (typeof available === "string") throw new TypeError("available must be a list of actions, not text.");
  const all = [...(available ?? Object.keys(personality).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1)))];
  const liked = all.filter((action) => own(personality, action) > 0);
  const actions = liked.length ? liked : all;
  let total = 0;
  const ends = actions.map((action) => (total += liked.length ? personality[action] : 1));
  const point = (roll ?? Math.random()) * total;
  return actions.find((_, index) => point < ends[index]) ?? actions.at(-1) ?? null;
}

const sortKey = (name) => name.replace(/[\ud800-\udfff]/g, "\uffff$&"); // by code point, as the other clients sort
const sigmoid = (value) => 1 / (1 + Math.exp(Math.min(-value, 700)));
const sureness = (variance) => 1 / Math.sqrt(1 + (Math.PI * variance) / 8);
const nearest = (values, wanted, low, high) => least((index) => Math.abs(values[index] - wanted), low, high);
const levelOf = (model, value) => Math.asinh(value / model.unit) / model.scale;
const own = (object, name) => (Object.hasOwn(object, name) ? object[name] : undefined);

function least(cost, low, high) {
  let best = low;
  for (let index = low + 1; index <= high; index++) if (cost(index) < cost(best)) best = index;
  return best;
}

/**
 * The player's offset and the rungs' slope, from a Kalman filter for each hypothesis.
 * A filter follows two levels: the player's in general (0), and in the coming context (1).
 */
function track(hypotheses, seen, ownShare) {
  const filters = hypotheses.map(({ slope, variance, drift, noise }) => {
    let [score, means, covariance] = [0, [0, 0], [[variance, variance], [variance, variance * (1 + ownShare)]]];
    for (const [level, bound, added, which] of seen) {
      const [error, gains] = [level - slope * added - means[which], covariance[which]];
      const [likelihood, gradient, curvature] = innovation(error, gains[which], bound, noise);
      score += likelihood;
      means = means.map((mean, row) => mean + gains[row] * gradient);
      covariance = covariance.map((all, row) => all.map((one, column) => one + drift - gains[row] * gains[column] * curvature));
    }
    return [score, means[1], slope];
  });
  return mix(filters).slice(1);
}

/** A round's log-likelihood, with its first derivative and minus its second by the forecast. */
function innovation(error, variance, bound, noise) {
  const parts = noise.map(([share, mean, spread]) => {
    const [off, total] = [error - mean, variance + spread];
    let [likelihood, gradient, curvature] = [-(off ** 2 / total + Math.log(total)) / 2, off / total, 1 / total];
    if (bound) {
      const steepness = (bound * 1.7) / Math.sqrt(total); // the logistic function, as a normal distribution's
      const [odds, short] = [steepness * off, sigmoid(steepness * off)];
      likelihood = -Math.max(odds, 0) - Math.log(1 + Math.exp(-Math.abs(odds)));
      [gradient, curvature] = [steepness * short, steepness ** 2 * short * (1 - short)];
    }
    return [Math.log(share) + likelihood, gradient, curvature - gradient ** 2];
  });
  const [likelihood, gradient, curvature] = mix(parts);
  return [likelihood, gradient, curvature + gradient ** 2];
}

/** Each row is a log-weight and two numbers. Gives the log of the total weight, and the two means. */
function mix(rows) {
  const highest = Math.max(...rows.map((row) => row[0]));
  const sum = (part) => rows.reduce((total, row) => total + Math.exp(row[0] - highest) * part(row), 0);
  const total = sum(() => 1);
  return [highest + Math.log(total), sum((row) => row[1]) / total, sum((row) => row[2]) / total];
}

function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (one) => one.toString(16).padStart(2, "0")).join("");
}

/** JSON.stringify alone would turn NaN into null. */
function toJson(value) {
  return JSON.stringify(value, (name, one) => {
    if (typeof one === "number" && !Number.isFinite(one)) throw new Error(`${name} must be finite, not ${one}.`);
    return one;
  });
}
