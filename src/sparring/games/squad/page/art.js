// How Squad looks: soldiers in helmets, numbered, and zombies with their arms out.

import { CREAM, DIRECTIONS, GOLD, NIGHT, TURN, disc } from "../../shared/game/drawing.js";

export const [MINT, CORAL] = ["#5fe0cf", "#ff7d8a"];
const [ALLY, ZOMBIE, ASLEEP] = ["#8fb8ff", "#a5e869", "#587a4c"];

export function drawGround(pen, width, height) {
  pen.fillStyle = "#12153a";
  pen.fillRect(0, 0, width, height);
  for (let x = 1; x < width; x++) for (let y = 1; y < height; y++) disc(pen, x, y, 0.04, "#2b3060");
  Object.assign(pen, { strokeStyle: "#7a7bff", lineWidth: 0.24 });
  pen.strokeRect(0, 0, width, height);
}

function write(pen, text, x, y, colour, size = 12) {
  pen.save();
  pen.translate(x, y);
  pen.scale(1 / 20, 1 / 20); // browsers round tiny font sizes
  Object.assign(pen, { font: `800 ${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle", fillStyle: colour });
  pen.fillText(text, 0, 0);
  pen.restore();
}

function line(pen, from, to, colour, lineWidth) {
  Object.assign(pen, { strokeStyle: colour, lineWidth, lineCap: "round" });
  pen.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
}

function ring(pen, { x, y }, radius, colour, lineWidth) {
  Object.assign(pen, { strokeStyle: colour, lineWidth });
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.stroke();
}

function drawHealth(pen, { x, y, health }, colour) {
  if (health >= 1) return;
  line(pen, { x: x - 0.42, y: y - 0.72 }, { x: x + 0.42, y: y - 0.72 }, "#2b3060", 0.14);
  line(pen, { x: x - 0.42, y: y - 0.72 }, { x: x - 0.42 + 0.84 * health, y: y - 0.72 }, colour, 0.14);
}

export function drawFallen(pen, { x, y }, isZombie) {
  for (const slant of [-0.25, 0.25]) line(pen, { x: x - 0.25, y: y - slant }, { x: x + 0.25, y: y + slant }, isZombie ? "#33452f" : "#5a6bb0", 0.13);
}

export function drawReach(pen, marine, reach) {
  disc(pen, marine.x, marine.y, reach, "#ffc94d0d");
  ring(pen, marine, reach, "#ffc94d40", 0.04);
}

/** The marine is number 0, and has a star. A dashed ring marks a healer whom the zombies want. */
export function drawSoldier(pen, soldier, number, facing) {
  const { x, y } = soldier;
  line(pen, soldier, { x: x + 0.72 * Math.cos(facing), y: y + 0.72 * Math.sin(facing) }, CREAM, 0.15);
  disc(pen, x, y, number ? 0.42 : 0.52, number ? ALLY : GOLD);
  write(pen, number || "★", x, y + 0.03, NIGHT, number ? 11 : 14);
  pen.setLineDash([0.18, 0.14]);
  if (soldier.hunted) ring(pen, soldier, 0.64, CORAL, 0.07);
  pen.setLineDash([]);
  drawHealth(pen, soldier, soldier.health < 0.35 ? CORAL : MINT);
}

export function drawZombie(pen, zombie, index, now) {
  const [dx, dy] = DIRECTIONS[zombie.heading] ?? [0, 1];
  const { x, y, awake } = zombie;
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.atan2(dy, dx) + (awake ? 0.2 : 0.06) * Math.sin(now / (awake ? 120 : 600) + index));
  for (const side of awake ? [-0.27, 0.27] : []) line(pen, { x: 0, y: side }, { x: 0.62, y: side }, ZOMBIE, 0.15);
  pen.fillStyle = awake ? ZOMBIE : ASLEEP;
  pen.beginPath();
  pen.roundRect(-0.36, -0.36, 0.72, 0.72, 0.16);
  pen.fill();
  for (const side of [-0.15, 0.15]) {
    if (awake) disc(pen, 0.13, side, 0.08, "#b3203a");
    else line(pen, { x: 0.13, y: side - 0.06 }, { x: 0.13, y: side + 0.06 }, NIGHT, 0.05);
  }
  pen.restore();
  drawHealth(pen, zombie, ZOMBIE);
}

/** `age` runs from 0 to 1. */
export function drawEffect(pen, { kind, from, to, crossfire, critical }, age) {
  pen.globalAlpha = 1 - age;
  const colour = crossfire ? "#ff9be0" : CREAM;
  if (kind === "shoot") line(pen, from, to, colour, crossfire ? 0.18 : 0.06);
  if (kind === "melee") ring(pen, to, 0.4 + age * (crossfire ? 0.9 : 0.35), colour, crossfire ? 0.2 : 0.1);
  if (kind === "bite") ring(pen, to, 0.55, CORAL, 0.16);
  if (kind === "heal") {
    line(pen, from, to, MINT, 0.06);
    write(pen, "+", to.x, to.y - 0.9 - age * 0.5, MINT, 20);
  }
  if (critical) write(pen, "×2", to.x, to.y - 1 - age * 0.5, GOLD);
  pen.globalAlpha = 1;
}

/** Light from the field's edges. */
export function drawGlow(pen, width, height, colour, strength) {
  const glow = pen.createRadialGradient(width / 2, height / 2, height / 3, width / 2, height / 2, Math.hypot(width, height) / 2);
  glow.addColorStop(0, `${colour}00`);
  glow.addColorStop(1, colour);
  Object.assign(pen, { fillStyle: glow, globalAlpha: strength });
  pen.fillRect(0, 0, width, height);
  pen.globalAlpha = 1;
}

export function drawBanner(pen, { text, colour }, x, strength) {
  pen.globalAlpha = strength;
  write(pen, text, x, 2.4, colour, 26);
  pen.globalAlpha = 1;
}
