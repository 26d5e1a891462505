// The trend charts and the heat map.

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [220, 96, 32, 6, 76];
const FEWEST_SLOTS = 10;

function add(chart, tag, attributes, text = "") {
  const shape = chart.appendChild(document.createElementNS(chart.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
}

/** One figure from 0 to 1 over the rounds. With a goal, each round's outcome is marked too. */
export function drawTrend(chart, rounds, figure, { goal, labels }) {
  const x = (index) => LEFT + 5 + (index * (WIDTH - LEFT - 10)) / (Math.max(rounds.length, FEWEST_SLOTS) - 1);
  const y = (value) => BOTTOM - value * (BOTTOM - TOP);
  const level = (value, kind) => add(chart, "path", { class: kind, d: `M${LEFT} ${y(value)}H${WIDTH}` });
  chart.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  chart.replaceChildren();
  labels.forEach((label, index) => {
    level(index / 2, "grid");
    add(chart, "text", { x: LEFT - 4, y: y(index / 2) + 3, "text-anchor": "end" }, label);
  });

  const points = rounds.flatMap((round, index) => (round[figure] === null ? [] : [[x(index), y(round[figure])]]));
  add(chart, "polyline", { class: "line", points: points.join(" ") });
  for (const [cx, cy] of points.slice(-1)) add(chart, "circle", { class: "dot", cx, cy, r: 3.2 });

  if (goal === undefined) {
    const span = rounds.length > 1 ? `${rounds[0].number} to ${rounds.at(-1).number}` : "";
    return add(chart, "text", { x: LEFT, y: BOTTOM + 15 }, span && `rounds ${span}`);
  }
  level(goal, "goal");
  rounds.forEach(({ outcome }, index) => {
    const [cx, cy, r] = [x(index), BOTTOM + 12, rounds.length > 20 ? 2.1 : 2.8];
    if (outcome !== "caught") add(chart, "circle", { class: "survived", cx, cy, r });
    else add(chart, "path", { class: "caught", d: `M${cx - r} ${cy - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}` });
  });
}

export function drawHeat(canvas, rows, visits) {
  const cell = Math.ceil(400 / Math.max(rows.length, rows[0].length));
  [canvas.width, canvas.height] = [rows[0].length * cell, rows.length * cell];
  const pen = canvas.getContext("2d");
  pen.scale(cell, cell);
  pen.fillStyle = "#23274f";
  rows.forEach((row, y) => [...row].forEach((symbol, x) => symbol === "%" && pen.fillRect(x, y, 1, 1)));
  const most = Math.max(...visits.map(([, , number]) => number));
  for (const [x, y, number] of visits) {
    const heat = Math.sqrt(number / most);
    pen.fillStyle = `hsl(${300 + 110 * heat} 90% ${42 + 30 * heat}%)`;
    pen.beginPath();
    pen.arc(x + 0.5, y + 0.5, 0.14 + 0.4 * heat, 0, 2 * Math.PI);
    pen.fill();
  }
}
