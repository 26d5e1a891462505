// How much people play, and whether they come back.

import { get, getInRange } from "../api.js";
import { amountAxis, slotAxis } from "../charts/axes.js";
import { chart, charts } from "../charts/chart.js";
import { figures, heading, noRounds } from "../parts/basics.js";
import { playersChart, returnFigure, roundsChart } from "../parts/days.js";
import { part } from "../screen.js";
import { card, note } from "../shared/elements.js";
import { amount, counted } from "../words.js";

export async function activityPage({ name, rounds }) {
  const [{ days, returns, sittings }, { file }] = await Promise.all([getInRange([name, "activity"]), get([name, "traffic"])]);
  const title = part(heading, "Do people keep playing?", file.changes.length ? "▼ marks a change to the game's file." : null);
  return rounds ? [title, part(dayCharts, days, file.changes), part(habits, returns, sittings)] : [title, part(noRounds)];
}

const dayCharts = (days, changes) => charts(playersChart(days, changes), roundsChart(days, changes));

function habits(returns, sittings) {
  const words = "Of those who began on these days, and have had the time, the share who played again exactly 1 day and 7 days after their first.";
  return charts(card("Coming back", figures(returns.map(returnFigure)), note(words)), sittings.count ? sittingsChart(sittings) : null);
}

function sittingsChart({ count, mean, pause_minutes, bars }) {
  const lengths = bars.map((bar) => (bar === bars.at(-1) ? `${bar.rounds} or more` : counted(bar.rounds, "round")));
  return chart({
    title: "Rounds in a sitting, on average",
    figure: amount(mean, 2),
    caption: `Of ${counted(count, "sitting")}. A pause of ${pause_minutes} minutes ends one.`,
    colour: "people",
    points: bars.map((bar, x) => ({ x, y: bar.sittings, lines: [lengths[x], counted(bar.sittings, "sitting")] })),
    xAxis: slotAxis(lengths),
    yAxis: amountAxis(bars.map((bar) => bar.sittings)),
    hasBars: true,
  });
}
