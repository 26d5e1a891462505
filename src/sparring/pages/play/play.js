// The flow of play: ready → starting → countdown → playing → ending → ready, with pauses in between.
// The server holds the rules; this page keeps the clock and asks for each step.

import { Scene as DeadEnd } from "./dead-end/scene.js";
import { listenForInput } from "./input.js";
import { Scene as Pacman } from "./pacman/scene.js";
import { Panel } from "./panel.js";
import { Sound } from "./sound.js";
import { Scene as Squad } from "./squad/scene.js";

const SCENES = { "pacman": Pacman, "dead-end": DeadEnd, "squad": Squad };
const BEAT_MS = 550; // of the countdown
const ENDING_MS = 1100; // a catch or a win plays out before anything else happens

const element = (id) => document.getElementById(id);
const sound = new Sound(element("sound"));
const panel = new Panel((wish) => send({ type: "prefer", ...wish }));

let socket, scene, frame, upcoming;
let phase = "connecting";
let due = 0; // when this phase next has something to do
let beats = 0;
let keys = []; // pressed since the last step
const held = new Set();
let best = 0;
let verdict = null; // on the round just played

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function enter(next, notice = null) {
  phase = document.body.dataset.phase = next;
  element("curtain").hidden = !notice;
  element("countdown").textContent = "";
  if (!notice) return;
  element("headline").textContent = notice.headline;
  element("detail").textContent = notice.detail ?? "";
  element("go").textContent = notice.button ?? "";
  element("go").hidden = !notice.button;
}

function offerRound() {
  const headline = verdict ?? (panel.hasHistory ? "Welcome back" : scene.words.task);
  if (!upcoming) return enter("waiting", { headline, detail: `The ${scene.words.learners ?? scene.words.npcs} are learning from how you played…` });
  scene.reset(upcoming.frame);
  if (!verdict) showScoreboard(upcoming.frame);
  enter("ready", { headline, detail: upcoming.reason, button: verdict ? "Play again" : "Play" });
}

function countDown(from) {
  enter("countdown");
  beats = from;
  due = performance.now();
}

function pause() {
  if (["starting", "countdown", "playing"].includes(phase) || (phase === "ending" && !frame.outcome)) {
    enter("paused", { headline: "Paused", button: "Resume" });
  }
}

function proceed() {
  sound.wake();
  if (phase === "paused") return countDown(2);
  if (phase === "failed") return location.reload();
  if (phase !== "ready") return;
  keys = [];
  upcoming = null;
  enter("starting");
  send({ type: "start" });
}

function showScoreboard({ score, lives, step }) {
  best = Math.max(best, score);
  const seconds = Math.ceil(((scene.rules.timeout - step) * scene.stepMs) / 1000);
  element("score").textContent = score;
  element("best").textContent = best;
  element("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (element("lives").childElementCount === lives) return;
  const life = () => Object.assign(new Image(), { src: "shared/icon.svg", alt: "" });
  element("lives").replaceChildren(...Array.from({ length: Math.min(lives, 5) }, life));
  element("lives").ariaLabel = `${lives} left`;
}

const handlers = {
  scenery(message) {
    element("player").textContent = message.player;
    document.body.style.setProperty("--aspect", message.scenery.rows[0].length / message.scenery.rows.length);
    scene = new SCENES[message.game](element("maze"), message.scenery);
    panel.introduce(scene);
    element("actions").hidden = !scene.hasActions;
    element("lives").parentElement.hidden = !scene.rules.lives;
    if (scene.words.keys) element("keys").textContent = scene.words.keys;
  },
  history(message) {
    best = Math.max(best, message.best ?? 0);
    panel.showHistory(message);
  },
  ready(message) {
    panel.showSetup(message);
    if (phase === "starting") return;
    upcoming = message;
    if (["connecting", "waiting", "ready"].includes(phase)) offerRound();
  },
  portrait(message) {
    panel.showPortrait(message);
  },
  started(message) {
    frame = message.frame;
    verdict = upcoming = null;
    scene.reset(frame);
    showScoreboard(frame);
    if (phase === "starting") countDown(3);
  },
  frame(message) {
    const respawned = frame.player.dying;
    frame = message.frame;
    const ate = scene.advance(frame, performance.now());
    scene.guess = message.guess;
    showScoreboard(frame);
    sound.play(frame.outcome === "won" ? "win" : (frame.events.at(-1) ?? (ate ? "pellet" : null)));
    if (frame.outcome || (frame.player.dying && phase !== "paused")) {
      verdict = { caught: "Caught!", won: scene.words.won, timeout: "Time's up: you survived" }[frame.outcome] ?? null;
      keys = [];
      due = performance.now() + ENDING_MS;
      enter("ending");
    } else if (respawned && phase !== "paused") countDown(2);
  },
  error({ message }) {
    enter("failed", { headline: "Something went wrong", detail: message, button: "Reload" });
  },
};

function connect() {
  socket = new WebSocket(`ws://${location.host}/play`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    handlers[message.type](message);
  };
  socket.onclose = () => {
    if (phase === "failed") return;
    verdict = upcoming = null;
    enter("connecting", { headline: "Sparring has stopped", detail: "Start it again and this page will carry on. Your rounds are saved." });
    setTimeout(connect, 1000);
  };
}

function keepTime(now) {
  if (phase === "countdown" && beats > 0) {
    element("countdown").textContent = beats--;
    sound.play("beat");
    due = now + BEAT_MS;
  } else if (phase === "countdown" || (phase === "ending" && !frame.outcome)) {
    enter("playing");
    keys = keys.slice(-1);
  } else if (phase === "ending") {
    offerRound();
  } else if (phase === "playing") {
    const pressed = keys.splice(0).slice(-3);
    send({ type: "step", keys: scene.hasActions ? [...new Set([...held, ...pressed])] : pressed, guess: element("guess").checked });
    due = Math.max(due, now - scene.stepMs / 2) + scene.stepMs; // after a stall, slow down rather than rush
  }
}

function animate(now) {
  if (now >= due) keepTime(now);
  scene?.draw(now);
  requestAnimationFrame(animate);
}

listenForInput(element("stage"), {
  isSteering: () => ["starting", "countdown", "playing", "ending"].includes(phase),
  move(direction, fresh) {
    if (fresh && phase !== "failed") proceed();
    if (keys.at(-1) !== direction) keys.push(direction);
    held.add(direction);
  },
  release: (direction) => held.delete(direction),
  hasActions: () => scene?.hasActions,
  toggle: () => (["ready", "paused"].includes(phase) ? proceed() : pause()),
  away() {
    held.clear(); // their release will not be heard
    pause();
  },
});
element("go").onclick = proceed;
element("pause").onclick = () => (phase === "paused" ? proceed() : pause());
new ResizeObserver(() => scene?.fit()).observe(element("maze"));
connect();
requestAnimationFrame(animate);
