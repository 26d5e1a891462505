// The scoreboard, the field and the pad.

import { make } from "../elements.js";

export const MARKUP = `
  <div class="scoreboard">
    <p><span class="label">Score</span> <b id="score">0</b></p>
    <p><span class="label">Best</span> <b id="best">0</b></p>
    <div id="counters"></div>
    <p><span class="label">Time</span> <b id="clock">–</b></p>
    <p><span class="label">Lives</span> <b id="lives" role="img"></b></p>
    <button id="sound" class="quiet" aria-pressed="true">Sound</button>
    <button id="pause" class="quiet">Pause</button>
  </div>
  <div id="stage">
    <canvas id="field" role="img" aria-label="The playing field"></canvas>
    <p id="countdown" aria-live="assertive"></p>
    <div id="curtain">
      <div class="notice">
        <h2 id="headline">Connecting…</h2>
        <p id="detail"></p>
        <button id="go" class="main" hidden>Play</button>
        <p class="hint keyboard"><span id="keys">Arrow keys or WASD to steer</span> · Space to start and pause</p>
        <p class="hint touch">Swipe the field, or use the pad below</p>
        <p class="hint" id="rule" hidden></p>
      </div>
    </div>
  </div>
  <div class="pad touch">
    <button data-move="up" aria-label="Up"></button>
    <button data-move="left" aria-label="Left"></button>
    <button data-move="down" aria-label="Down"></button>
    <button data-move="right" aria-label="Right"></button>
  </div>
  <div id="actions" class="touch" hidden></div>
`;

export function counter(name, label) {
  return make("p", {}, make("span", { className: "label" }, label), make("b", { id: `counter-${name}` }));
}

export function actionButton(move, label) {
  const button = document.createElement("button");
  [button.dataset.move, button.textContent] = [move, label];
  return button;
}
