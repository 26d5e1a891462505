// Where the opponents have been.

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
