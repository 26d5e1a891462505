// A map whose squares are brighter where more happened.

import { card, make, note } from "../shared/elements.js";
import { amount, setting } from "../words.js";
import { withReadout } from "./readout.js";

const TALLEST = 340; // pixels

/** `percents` are rows of squares, with null where nobody went. `of` says what they are shares of. */
export function heatMap(title, caption, percents, { x, y, side, isGrid }, of) {
  const rows = isGrid ? percents : percents.toReversed(); // on a grid y runs down, as in a replay
  const [width, height, squares] = [rows[0].length, rows.length, rows.flat()];
  const most = Math.max(...squares);
  const canvas = make("canvas", { width, height });
  const pen = canvas.getContext("2d");
  squares.forEach((value, index) => {
    const heat = Math.sqrt(value / (most || 1));
    pen.fillStyle = `oklch(${0.33 + 0.6 * heat} ${0.07 + 0.12 * Math.sqrt(heat)} ${275 + 180 * heat})`;
    if (value !== null) pen.fillRect(index % width, Math.floor(index / width), 1, 1);
  });

  const within = (value, count) => Math.min(Math.max(Math.floor(value), 0), count - 1);
  const at = (column, row) => within(row, height) * width + within(column, width);
  const step = (right, down) => (stop) => at((stop % width) + right, stop / width + down);
  const describe = (stop) => {
    const [column, row] = [stop % width, Math.floor(stop / width)];
    const place = [x + side * (column - 0.5 * isGrid), y + side * (isGrid ? row - 0.5 : height - 1 - row)];
    const words = squares[stop] === null ? "Nobody went here" : `${amount(squares[stop], 2)}% of ${of}`;
    return { place: [(column + 0.5) / width, (row + 0.5) / height], lines: [`Near x ${setting(place[0])}, y ${setting(place[1])}`, words] };
  };
  const map = withReadout(canvas, {
    id: `map ${title}`,
    label: title,
    start: squares.indexOf(most),
    nearest: (across, down) => at(across * width, down * height),
    moves: { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, -1), ArrowDown: step(0, 1) },
    describe,
  });
  map.classList.add("heat");
  map.style.maxWidth = `${(TALLEST * width) / height}px`;
  return card(title, map, note(caption));
}
