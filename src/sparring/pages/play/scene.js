// The maze on a canvas. Frames arrive once a step; actors glide between them.

import { DIRECTIONS, drawFood, drawGhost, drawGuess, drawLabel, drawPlayer, drawWalls } from "./art.js";

const LABEL_MS = 900;
const WARNING_STEPS = 12; // scared ghosts blink for this long before they recover

class Glide {
  constructor(actor) {
    this.from = this.to = actor;
    this.since = 0;
    this.lasts = 1;
  }

  towards(actor, now, lasts) {
    const apart = Math.abs(actor.x - this.to.x) + Math.abs(actor.y - this.to.y);
    if (apart === 0) return void (this.to = actor);
    const [dx, dy] = DIRECTIONS[actor.heading] ?? [0, 0];
    // Out of a tunnel it comes in from beyond the edge; sent home, it has no heading and just appears.
    this.from = apart === 1 && actor.heading ? this.at(now) : { x: actor.x - dx, y: actor.y - dy };
    Object.assign(this, { to: actor, since: now, lasts });
  }

  hurry(now, lasts) {
    Object.assign(this, { from: this.at(now), since: now, lasts });
  }

  at(now) {
    const done = Math.min(Math.max((now - this.since) / this.lasts, 0), 1);
    const between = (axis) => this.from[axis] + (this.to[axis] - this.from[axis]) * done;
    return { ...this.to, x: between("x"), y: between("y"), moving: done < 1 };
  }
}

export class Scene {
  constructor(canvas, stepMs) {
    Object.assign(this, { canvas, stepMs, walls: document.createElement("canvas") });
    new ResizeObserver(() => this.fit()).observe(canvas);
  }

  build({ rows, rules }) {
    Object.assign(this, { rows, rules, frame: null });
    this.fit();
  }

  fit() {
    if (!this.rows) return;
    this.cell = Math.max(2, Math.ceil((this.canvas.clientWidth * devicePixelRatio) / this.rows[0].length));
    for (const canvas of [this.canvas, this.walls]) {
      canvas.width = this.cell * this.rows[0].length;
      canvas.height = this.cell * this.rows.length;
    }
    const pen = this.walls.getContext("2d");
    pen.scale(this.cell, this.cell);
    drawWalls(pen, this.rows, this.cell);
  }

  reset(frame) {
    this.frame = frame;
    this.player = new Glide(frame.player);
    this.ghosts = frame.ghosts.map((ghost) => new Glide(ghost));
    this.labels = [];
    this.guess = null;
    this.food = this.rows
      .flatMap((row, y) => [...row].map((symbol, x) => ({ x, y, symbol, eatenAt: Infinity })))
      .filter(({ symbol }) => ".o".includes(symbol));
  }

  /** Take in the next frame. True if the player eats something in it. */
  advance(frame, now) {
    const step = this.stepMs * 1.08; // still under way when the next frame comes, so motion never stalls
    const { x, y } = frame.player;
    this.player.towards(frame.player, now, step);
    frame.ghosts.forEach((ghost, index) => {
      const period = ghost.scared ? this.rules.scared_period : this.rules.ghost_period;
      this.ghosts[index].towards(ghost, now, step * period);
      if (frame.player.dying) this.ghosts[index].hurry(now, step);
    });
    if (frame.events.includes("ghost")) this.labels.push({ x, y, text: `+${frame.score - this.frame.score}`, since: now });
    Object.assign(this, { frame, frameAt: now });
    const food = this.food.find((one) => one.x === x && one.y === y && one.eatenAt === Infinity);
    if (food) food.eatenAt = now + step * 0.6;
    return Boolean(food);
  }

  draw(now) {
    if (!this.frame) return;
    const pen = this.canvas.getContext("2d");
    const sinceFrame = now - this.frameAt;
    pen.reset();
    pen.globalAlpha = this.frame.outcome === "won" ? 0.65 + 0.35 * Math.cos(sinceFrame / 90) : 1;
    pen.drawImage(this.walls, 0, 0);
    pen.globalAlpha = 1;
    pen.scale(this.cell, this.cell);
    pen.translate(0.5, 0.5);
    for (const food of this.food) if (now < food.eatenAt) drawFood(pen, food, now);
    const fading = this.frame.player.dying ? Math.min(Math.max((sinceFrame - 250) / 700, 0), 1) : 0;
    this.ghosts.forEach((glide, index) => {
      const ghost = glide.at(now);
      const blinks = ghost.scared <= WARNING_STEPS && now % 400 < 200;
      drawGhost(pen, ghost, index, now, { blinks, mood: this.frame.mood, opacity: ghost.resting ? 0.3 : 1 - fading * 0.75 });
    });
    if (this.guess && !this.frame.player.dying) drawGuess(pen, this.player.at(now), this.guess);
    drawPlayer(pen, this.player.at(now), now, fading);
    this.labels = this.labels.filter((label) => now - label.since < LABEL_MS);
    for (const label of this.labels) drawLabel(pen, label, (now - label.since) / LABEL_MS);
  }
}
