// Setups for when no server answers.

import { isMemory } from "../pacing/check.js";
import { randomHex } from "../platform.js";
import { correctedKnobs } from "../results.js";
import { Climber } from "./climber.js";

const ONE_RUNG = "With no server, the game plays the one setup that it has.";

/** Makes a setup from the ladder, or from what a server gave before. */
export class Fallback {
  #ladder; #save; #climber;

  constructor(ladder, save) {
    [this.#ladder, this.#save, this.#climber] = [ladder, save, ladder && new Climber(ladder, save.state)];
  }

  setup(context, challenge) {
    const [ladder, { last, rounds, memory }] = [this.#ladder, this.#save.load()];
    const repeats = last && (!ladder || ["watch", "freeze", "control"].includes(last.mode));
    const made = { id: randomHex(16), personalities: this.#personalities(repeats ? last : ladder) };
    if (repeats) {
      return { ...structuredClone(last), ...made, reason: "With no server, the last setup is played again." };
    }
    if (!ladder) return { ...made, knobs: {}, brains: {}, reason: "With no server and no ladder, the game decides." };
    const [{ rungs }, index] = [ladder, this.#climber.choose(context ?? "", challenge)];
    const setup = {
      ...made,
      knobs: this.#climber.knobs(context ?? "", index),
      brains: structuredClone(Object.keys(rungs[index].brains).length ? rungs[index].brains : ladder.brains),
      reason: rungs.length > 1 ? `Rung ${index + 1} of ${rungs.length} suits how you have played so far.` : ONE_RUNG,
      mode: "ladder",
      version: ladder.version,
      rung: index,
    };
    const pacing = this.#climber.pacing(context ?? "");
    if (pacing) setup.pacing = structuredClone({ ...pacing, rounds, memory });
    if (ladder.repertoire?.length) {
      const opponent = structuredClone(this.#pickOpponent(setup.knobs.tier));
      for (const part of ["brains", "personalities"]) setup[part] = { ...setup[part], ...opponent[part] };
    }
    return setup;
  }

  /** Keeps a server's personalities for when it is away. */
  remember(setup) {
    const served = { personalities: structuredClone(setup.personalities), version: (this.#ladder ?? setup).version };
    if (JSON.stringify(served) !== JSON.stringify(this.#save.load().served)) this.#save.change((state) => (state.served = served));
  }

  /** Changes the state, and leaves it to be saved. */
  learn(setup, result) {
    this.#climber?.learn(setup, result);
  }

  /** In the state: for the ladder's next setup, and for `last`, which may be played again. A party's is not this player's. */
  rememberPacing({ pacing, party }, paced) {
    if (!pacing) return;
    const { state } = this.#save;
    if (isMemory(paced?.memory) && !party?.length) state.memory = structuredClone(paced.memory);
    state.last.knobs = { ...state.last.knobs, ...Object.fromEntries(correctedKnobs(paced)) };
    state.last.pacing = structuredClone({ ...pacing, rounds: pacing.rounds + 1, memory: state.memory });
  }

  #pickOpponent(tier) {
    const [opponents, [lastTier, last]] = [this.#ladder.repertoire[tier - 1], this.#save.state.opponent ?? []];
    const others = [...opponents.keys()].filter((index) => tier !== lastTier || index !== last);
    const index = others[parseInt(randomHex(4), 16) % others.length] ?? 0; // the game may have seeded Math.random
    this.#save.change((state) => (state.opponent = [tier, index]));
    return opponents[index];
  }

  /** A server's last, unless the ladder's version has changed since: the game may have other NPCs. */
  #personalities(otherwise) {
    const { served } = this.#save.state;
    const holds = served && (!this.#ladder || served.version === this.#ladder.version);
    return structuredClone((holds ? served : otherwise)?.personalities ?? {});
  }
}
