// Endless Squad: the same field, which glows with each phase of a wave.

import { CREAM, Glide } from "../../shared/game/drawing.js";
import { CORAL, MINT, drawBanner, drawGlow } from "./art.js";
import { Scene as Squad } from "./scene.js";

const [BANNER_MS, FADE_MS] = [2600, 700];
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export class Scene extends Squad {
  counters = { wave: "Wave", kills: "Kills" };
  tunes = {
    ...this.tunes,
    building: [[196, 196, 262], 0.16],
    peak: [[147, 208, 147, 208, 147, 208], 0.13],
    resting: [[392, 523, 659, 784], 0.12],
    relief: [[659, 880], 0.06],
  };
  words = {
    ...this.words,
    learners: "waves",
    task: `Survive ${this.rules.to_win} waves, then keep going`,
    rule: "You can act with a zombie in your ring. Each wave is faster and bites harder. Between waves the squad recovers.",
    caught: `caught within ${this.rules.to_win} waves`,
  };

  verdict({ waves, kills, outcome }) {
    const ending = outcome === "timeout" ? "Dawn at last" : waves < this.rules.to_win ? "Overrun" : "A fine stand";
    return `${ending}: ${count(waves, "wave")}, ${count(kills, "kill")}`;
  }

  reset(frame) {
    super.reset(frame);
    Object.assign(this, { banner: null, glows: { danger: 0, calm: 0 } });
  }

  advance(frame, now) {
    const last = this.frame;
    super.advance(frame, now);
    // A newcomer takes the place of one who is dead, and must not glide from there.
    frame.zombies.forEach((one, index) => one.number !== last.zombies[index].number && (this.zombies[index] = new Glide(one)));
    frame.allies.forEach((one, index) => one.health && !last.allies[index].health && (this.squad[index + 1] = new Glide(one)));
    const banner = (frame.phase !== last.phase || !last.step) && this.bannerFor(frame);
    if (banner) this.banner = { ...banner, since: now };
  }

  bannerFor({ phase, wave }) {
    const rest = wave === this.rules.to_win ? "You have won! How far can you go?" : `Wave ${wave} survived`;
    return {
      building: { text: `Wave ${wave}`, colour: CREAM },
      peak: { text: "Hold the line!", colour: CORAL },
      resting: { text: rest, colour: MINT },
    }[phase];
  }

  /** The worst of a wave may come after its peak is called, so the red fades only as stress does. */
  wantedGlows() {
    const { phase, pacing } = this.frame;
    return { danger: phase === "peak" ? 1 : phase === "fading" ? pacing.stress : 0, calm: Number(phase === "resting") };
  }

  draw(now) {
    super.draw(now);
    if (!this.frame) return;
    const [pen, width, height] = [this.canvas.getContext("2d"), this.rows[0].length, this.rows.length];
    const change = (now - (this.drawnAt ?? now)) / FADE_MS;
    this.drawnAt = now;
    const wanted = this.wantedGlows();
    for (const [name, colour, strength] of [["danger", CORAL, 0.4 + 0.08 * Math.sin(now / 220)], ["calm", MINT, 0.2]]) {
      this.glows[name] += Math.min(Math.max(wanted[name] - this.glows[name], -change), change);
      if (this.glows[name]) drawGlow(pen, width, height, colour, strength * this.glows[name]);
    }
    const left = this.banner ? this.banner.since + BANNER_MS - now : 0;
    if (left > 0) drawBanner(pen, this.banner, width / 2, Math.min(left / FADE_MS, 1));
  }
}
