// How players' skill is spread.

import { amountAxis } from "../charts/axes.js";
import { chart } from "../charts/chart.js";
import { counted, decimal, sentences } from "../words.js";

export function skillChart({ unit, ends, players, low, median, high, bars }) {
  if (!players) return null;
  const points = bars.map((bar) => ({ x: (bar.from + bar.to) / 2, y: bar.players, lines: [`Skill ${decimal(bar.from)} to ${decimal(bar.to)}`, counted(bar.players, "player")] }));
  return chart({
    title: "Spread of skill, middle player",
    figure: decimal(median),
    caption: sentences(low !== null && `Eight in ten of ${counted(players, "player")} are between ${decimal(low)} and ${decimal(high)}.`, unit),
    colour: "people",
    points,
    xAxis: { place: (share) => share, ticks: [[0, `0: ${ends[0]}`], [1, `1: ${ends[1]}`]] },
    yAxis: amountAxis(points.map(({ y }) => y)),
    hasBars: true,
  });
}
