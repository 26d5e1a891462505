// Dead End on a canvas.

import { Glide, Stage, drawGuess } from "../../shared/game/drawing.js";
import { drawCat, drawDog, drawField } from "./art.js";

export class Scene extends Stage {
  stepMs = 220;
  words = {
    npcs: "Dogs",
    task: "Reach the Exit, or last the time",
    won: "You got out!",
    skill: "The share of rounds that your twin survives against scripted Dogs",
    unsure: "Too early to tell.",
    styles: {
      Sprinter: "You run straight for the Exit.",
      Dodger: "You weave towards the Exit.",
      Hider: "You keep away and wait it out.",
    },
  };

  drawBackdrop(pen) {
    drawField(pen, this.rows.length, this.exit, this.cell);
  }

  reset(frame) {
    Object.assign(this, { frame, guess: null, cat: new Glide(frame.player), dogs: frame.dogs.map((dog) => new Glide(dog)) });
  }

  advance(frame, now) {
    const step = this.stepMs * 1.08; // still under way when the next frame comes, so motion never stalls
    this.cat.towards(frame.player, now, step);
    frame.dogs.forEach((dog, index) => this.dogs[index].towards(dog, now, step));
    Object.assign(this, { frame, frameAt: now });
  }

  draw(now) {
    if (!this.frame) return;
    const pen = this.begin(now);
    this.dogs.forEach((dog, index) => drawDog(pen, dog.at(now), index, now));
    if (this.guess && !this.frame.outcome) drawGuess(pen, this.cat.at(now), this.guess);
    drawCat(pen, this.cat.at(now), now, this.fading(now));
  }
}
