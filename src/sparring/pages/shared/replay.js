// A round, played back.

const [REPLAY_SECONDS, TRAIL] = [15, 12]; // at most; and frames of path behind each actor
const CANVAS = `<canvas role="img" aria-label="A replay. The player is a disc, opponents are squares and allies are rings."></canvas>`;
const CONTROLS = `<div class="replay-controls"><button class="quiet">Play</button><input type="range" value="0" aria-label="Time in the round"><output></output></div>`;
const KEY = `<p class="note">● player  ■ opponent  ○ ally. Only ground that was trodden is drawn.</p>`;

/** Fills `stage` with a round and its controls. `showTime` moves a timeline's cursor along. */
export function drawReplay(stage, { times, actors }, { floor, x, y, side, isGrid }, showTime, wordsFor) {
  const theme = (name) => getComputedStyle(stage).getPropertyValue(`--${name}`);
  stage.innerHTML = CANVAS + CONTROLS + KEY;
  const canvas = stage.querySelector("canvas");
  const square = Math.ceil(600 / Math.max(floor.length, floor[0].length));
  [canvas.width, canvas.height] = [floor[0].length * square, floor.length * square];
  const pen = canvas.getContext("2d");
  const top = (row) => (isGrid ? row : floor.length - 1 - row) * square;
  const shift = isGrid ? 0.5 : 0; // a grid's positions name cells, not points
  const place = (actor, frame) => [((actor.x[frame] - x) / side + shift + 0.5) * square, top((actor.y[frame] - y) / side + shift) + square / 2];

  function drawActor(actor, frame) {
    pen.strokeStyle = pen.fillStyle = theme({ player: "gold", opponent: "coral", ally: "mint" }[actor.role]);
    [pen.lineWidth, pen.globalAlpha] = [4, 0.45];
    pen.beginPath();
    for (let past = frame; past >= Math.max(0, frame - TRAIL) && actor.x[past] !== null; past--) pen.lineTo(...place(actor, past));
    pen.stroke();
    const [across, down] = place(actor, frame);
    pen.globalAlpha = 1;
    pen.beginPath();
    if (actor.role === "opponent") pen.rect(across - 9, down - 9, 18, 18);
    else pen.arc(across, down, 11, 0, 2 * Math.PI);
    if (actor.role === "ally") pen.stroke();
    else pen.fill();
  }

  function draw(frame) {
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.fillStyle = theme("line");
    floor.forEach((cells, row) => cells.forEach((share, column) => share !== null && pen.fillRect(column * square, top(row), square, square)));
    for (const actor of actors) if (actor.x[frame] !== null) drawActor(actor, frame);
    showTime?.(times[frame]);
  }

  runClock(stage, times, draw, wordsFor);
}

/** Fills `stage` with the controls alone, for a round that has no trace. */
export function drawClock(stage, times, showTime, wordsFor) {
  stage.innerHTML = CONTROLS;
  runClock(stage, times, (frame) => showTime(times[frame]), wordsFor);
}

function runClock(stage, times, showFrame, wordsFor = (time) => Number(time.toPrecision(3))) {
  const [button, slider, clock] = ["button", "input", "output"].map((tag) => stage.querySelector(tag));
  slider.max = times.length - 1;

  function draw() {
    clock.value = wordsFor(times[slider.valueAsNumber]);
    showFrame(slider.valueAsNumber);
  }

  let timer = null;
  function toggle() {
    if (!timer && slider.value === slider.max) slider.value = 0;
    timer = timer ? clearInterval(timer) : setInterval(advance, Math.min(120, (1000 * REPLAY_SECONDS) / times.length));
    button.textContent = timer ? "Pause" : "Play";
  }

  function advance() {
    slider.stepUp();
    draw();
    if (slider.value === slider.max) toggle();
  }

  [button.onclick, slider.oninput] = [toggle, draw];
  draw();
}
