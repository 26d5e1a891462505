// Keys, swipes and the pad, as directions and actions.

// By position on the keyboard, so that WASD sits in the same place in every layout.
const MOVES = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
  KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right",
};
const SWIPE_PIXELS = 16;

export function listenForInput(stage, game) {
  const actionOf = ({ code }) => Object.entries(game.actions()).find(([, { keys }]) => keys.includes(code))?.[0];

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !stage.offsetParent) return;
    // Between rounds, a control with the focus keeps its own keys.
    const yieldsTo = (controls) => !game.isSteering() && event.target.matches(controls);
    if (event.code in MOVES && !yieldsTo("[type=range]")) {
      game.move(MOVES[event.code], !event.repeat);
    } else if (actionOf(event)) {
      game.move(actionOf(event), false);
    } else if (["Space", "Enter", "KeyP"].includes(event.code) && !yieldsTo("a, button, summary, [type=checkbox]")) {
      if (!event.repeat) game.toggle();
    } else if (event.code === "Escape") {
      game.away();
    } else return;
    event.preventDefault();
  });

  addEventListener("keyup", (event) => game.release(MOVES[event.code] ?? actionOf(event)));

  // A control that was clicked gives the keys back to the game.
  addEventListener("pointerup", () => stage.offsetParent && setTimeout(() => document.activeElement?.blur()));

  // One finger can steer through many turns without lifting.
  let finger, swiped;
  stage.addEventListener("pointerdown", (event) => (finger = event));
  stage.addEventListener("pointermove", (event) => {
    if (!finger || !event.buttons || !game.isSteering()) return;
    const [dx, dy] = [event.clientX - finger.clientX, event.clientY - finger.clientY];
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
    game.release(swiped);
    swiped = Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "right" : "left") : dy > 0 ? "down" : "up";
    game.move(swiped, false);
    finger = event;
  });
  stage.addEventListener("pointerleave", () => game.release(swiped));
  stage.addEventListener("pointerup", () => game.release(swiped));

  // On the document, because a game's own buttons come later, with its scene.
  const onButton = (type, act) => document.addEventListener(type, ({ target }) => target.dataset?.move && act(target.dataset.move));
  onButton("pointerdown", (move) => game.move(move, true));
  for (const end of ["pointerup", "pointerout"]) onButton(end, game.release);

  addEventListener("blur", game.away);
  document.addEventListener("visibilitychange", () => document.hidden && game.away());
}
