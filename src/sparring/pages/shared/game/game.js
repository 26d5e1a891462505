// The flow of play: ready → starting → countdown → playing → ending → ready, with pauses in between.
// The server holds the rules; this keeps the clock and asks for each step. The game's own scene draws it.

import { listenForInput } from "./input.js";
import { MARKUP, actionButton, counter } from "./markup.js";
import { Sound } from "./sound.js";

const BEAT_MS = 550; // of the countdown
const ENDING_MS = 1100; // a catch or a win plays out before anything else happens
const MOST_AHEAD = 4; // steps asked for but not yet seen; past this the game waits rather than play blind

const element = (id) => document.getElementById(id);

export class Game {
  phase = "connecting";
  due = 0; // when this phase next has something to do
  keys = []; // pressed since the last step
  held = new Set();
  asked = []; // when each step that is on its way was asked for
  best = 0;
  verdict = null; // on the round just played

  /** `page` can `send` a message, gives `extras` for each step, and is told when a round has played out. */
  constructor(section, page) {
    section.innerHTML = MARKUP;
    Object.assign(this, { page, sound: new Sound(element("sound")) });
    listenForInput(element("stage"), {
      isSteering: () => this.isUnderWay && this.phase !== "paused",
      move: (direction, fresh) => {
        if (fresh && this.phase !== "failed") this.proceed();
        if (this.keys.at(-1) !== direction) this.keys.push(direction);
        this.held.add(direction);
      },
      release: (direction) => this.held.delete(direction),
      actions: () => this.scene?.actions ?? {},
      toggle: () => (["ready", "paused"].includes(this.phase) ? this.proceed() : this.pause()),
      away: () => {
        this.held.clear(); // their release will not be heard
        this.pause();
      },
    });
    element("go").onclick = () => this.proceed();
    element("pause").onclick = () => (this.phase === "paused" ? this.proceed() : this.pause());
    new ResizeObserver(() => this.scene?.fit()).observe(element("field"));
    const animate = (now) => {
      if (now >= this.due) this.keepTime(now);
      this.scene?.draw(now);
      requestAnimationFrame(animate);
    };
    requestAnimationFrame(animate);
  }

  get isUnderWay() {
    return ["starting", "countdown", "playing", "ending", "paused"].includes(this.phase);
  }

  enter(next, notice = null) {
    this.phase = document.body.dataset.phase = next;
    element("curtain").hidden = !notice;
    element("countdown").textContent = "";
    if (!notice) return;
    element("headline").textContent = notice.headline;
    element("detail").textContent = notice.detail ?? "";
    element("go").textContent = notice.button ?? "";
    element("go").hidden = !notice.button;
  }

  /** The next round, from its first frame. */
  offer(frame, notice) {
    this.scene.reset(frame);
    if (!this.verdict) this.showScoreboard(frame);
    this.enter("ready", notice);
  }

  /** Takes the server's messages about the game, and ignores any others. Await it: the scene takes time to load. */
  async hear(message) {
    if (message.type === "scenery") await this.build(message);
    if (message.type === "started") this.start(message.frame);
    if (message.type === "frame") this.advance(message);
  }

  async build({ game, script = "scene.js", scenery }) {
    const { Scene } = await import(`../../games/${encodeURIComponent(game)}/${script}`).catch((error) => {
      this.enter("failed", { headline: `The page of ${game} did not load`, detail: error.message, button: "Reload" });
      throw error;
    });
    document.body.style.setProperty("--aspect", scenery.rows[0].length / scenery.rows.length);
    const scene = (this.scene = new Scene(element("field"), { ...scenery, isBlind: this.page.isBlind }));
    const buttons = Object.entries(scene.actions).map(([name, { label }]) => actionButton(name, label));
    element("actions").replaceChildren(...buttons);
    element("actions").hidden = !buttons.length;
    element("counters").replaceChildren(...Object.entries(scene.counters).map(([name, label]) => counter(name, label)));
    this.sound.tunes = scene.tunes;
    element("lives").parentElement.hidden = !scene.rules.lives;
    Object.assign(element("rule"), { hidden: !scene.words.rule, textContent: scene.words.rule });
    if (scene.words.keys) element("keys").textContent = scene.words.keys;
  }

  start(frame) {
    Object.assign(this, { frame, frameAt: null, verdict: null, asked: [], delay: null });
    this.scene.reset(frame);
    this.showScoreboard(frame);
    if (this.phase === "starting") this.countDown(3);
  }

  advance({ frame, guess }) {
    const [now, respawned] = [performance.now(), this.frame.player.dying];
    Object.assign(this, { frame, frameAt: now, delay: now - this.asked.shift() });
    const tune = this.scene.advance(frame, now);
    this.scene.guess = guess;
    this.showScoreboard(frame);
    this.sound.play(frame.outcome === "won" ? "win" : (frame.events.at(-1) ?? tune));
    if (frame.outcome || (frame.player.dying && this.phase !== "paused")) {
      const usual = { caught: "Caught!", won: this.scene.words.won, timeout: "Time's up: you survived" };
      this.verdict = frame.outcome && (this.scene.verdict?.(frame) ?? usual[frame.outcome]);
      Object.assign(this, { keys: [], due: now + ENDING_MS });
      this.enter("ending");
    } else if (respawned && this.phase !== "paused") this.countDown(2);
  }

  countDown(beats) {
    this.enter("countdown");
    Object.assign(this, { beats, due: performance.now() });
  }

  pause() {
    if (["starting", "countdown", "playing"].includes(this.phase) || (this.phase === "ending" && !this.frame.outcome)) {
      this.enter("paused", { headline: "Paused", button: "Resume" });
    }
  }

  proceed() {
    this.sound.wake();
    if (this.phase === "paused") return this.countDown(2);
    if (this.phase === "failed") return location.reload();
    if (this.phase !== "ready") return;
    this.keys = [];
    this.enter("starting");
    this.page.send({ type: "start" });
  }

  keepTime(now) {
    if (this.phase === "countdown" && this.beats > 0) {
      element("countdown").textContent = this.beats--;
      this.sound.play("beat");
      this.due = now + BEAT_MS;
    } else if (this.phase === "countdown" || (this.phase === "ending" && !this.frame.outcome)) {
      this.enter("playing");
      this.keys = this.keys.slice(-1);
    } else if (this.phase === "ending") {
      this.enter("waiting");
      this.page.roundEnded();
    } else if (this.phase === "playing" && this.asked.length < MOST_AHEAD) this.askForStep(now);
  }

  askForStep(now) {
    const { scene, delay } = this;
    const pressed = this.keys.splice(0).slice(-3);
    const keys = scene.holdsKeys ? [...new Set([...this.held, ...pressed])] : pressed;
    if (!this.asked.length) scene.anticipate?.(keys, now);
    this.asked.push(performance.now());
    this.delay = null;
    this.page.send({ type: "step", keys, delay, ...this.page.extras() });
    this.due = Math.max(this.due, now - scene.stepMs / 2) + scene.stepMs; // after a stall, slow down rather than rush
  }

  /** The clock counts down to the game's time limit or, with none, up. */
  showScoreboard(frame) {
    const [{ score, lives, step }, { rules, stepMs, counters }] = [frame, this.scene];
    this.best = Math.max(this.best, score);
    const seconds = rules.timeout ? Math.ceil(((rules.timeout - step) * stepMs) / 1000) : Math.floor((step * stepMs) / 1000);
    for (const name of Object.keys(counters)) element(`counter-${name}`).textContent = frame[name];
    element("score").textContent = score;
    element("best").textContent = this.best;
    element("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (element("lives").childElementCount === lives) return;
    const life = () => Object.assign(new Image(), { src: "shared/icon.svg", alt: "" });
    element("lives").replaceChildren(...Array.from({ length: Math.min(lives, 5) }, life));
    element("lives").ariaLabel = `${lives} left`;
  }
}
