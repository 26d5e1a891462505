// Reading values off a picture: by pointing, by touch, or with the arrow keys.

import { make } from "../shared/elements.js";

let reading = null; // the picture's id and the stop, which outlast a redraw
addEventListener("hashchange", () => (reading = null));

/**
 * Gives `picture` in a frame with its readout. A stop is a number: `nearest(across, down)` finds one,
 * `moves` gives the next for each key, and `describe` gives its `place`, from 0 to 1, and its `lines`.
 */
export function withReadout(picture, { id, label, start, nearest, moves, describe }) {
  const [cursor, tip] = [make("div", { className: "pointer", hidden: true }), make("div", { className: "tip", role: "status" })];
  const surface = make("div", { id, className: "surface", role: "img", ariaLabel: label, tabIndex: 0 }, picture, cursor);

  function read(stop) {
    const found = stop === null ? null : describe(stop);
    if (found || reading?.id === id) reading = found && { id, stop };
    cursor.hidden = !found;
    tip.replaceChildren(...(found?.lines.map((line) => make("div", {}, line)) ?? []));
    if (!found) return;
    const [across, down = 0] = found.place.map((share) => `${100 * share}%`);
    Object.assign(cursor.style, { left: across, top: down });
    Object.assign(tip.style, { left: across, translate: `-${across}` });
  }

  surface.onpointermove = surface.onpointerdown = ({ clientX, clientY }) => {
    const { left, top, width, height } = surface.getBoundingClientRect();
    read(nearest((clientX - left) / width, (clientY - top) / height));
  };
  surface.onpointerleave = ({ pointerType }) => pointerType === "touch" || read(null);
  surface.onfocus = () => reading?.id === id || read(start);
  // A picture that is being redrawn loses focus too, and is gone by the time that this runs.
  surface.onblur = () => queueMicrotask(() => surface.isConnected && read(null));
  surface.onkeydown = (event) => {
    if (event.key === "Escape") read(null);
    if (!Object.hasOwn(moves, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    read(moves[event.key](reading?.id === id ? reading.stop : start));
  };
  if (reading?.id === id) read(reading.stop);
  return make("div", { className: "readout" }, surface, tip);
}
