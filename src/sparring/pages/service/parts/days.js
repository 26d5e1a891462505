// Bars for each day, and whether players come back.

import { amountAxis, slotAxis } from "../charts/axes.js";
import { chart } from "../charts/chart.js";
import { note } from "../shared/elements.js";
import { amount, counted, dateOf, day, exact, percent } from "../words.js";
import { quitsIn } from "./goals.js";
import { markerOf } from "./trends.js";

const DAY = 86_400_000; // milliseconds

function dayChart(days, changes, read, options) {
  const points = days.map((one, x) => ({ x, ...read(one), lines: [day(one.day, { weekday: "short" }), read(one).words] }));
  const markers = changes.map((change) => markerOf(change, (dateOf(change.at) - dateOf(days[0]?.day)) / DAY - 0.5));
  return chart({
    points,
    markers: markers.filter(({ x }) => x >= -0.5 && x < days.length - 0.5),
    xAxis: slotAxis(days.length ? days.map((one) => day(one.day)) : ["No round has a date"]),
    yAxis: amountAxis(points.map(({ y }) => y)),
    hasBars: true,
    colour: "people",
    ...options,
  });
}

const dailyMean = (days, field) => amount(days.length ? days.reduce((sum, one) => sum + one[field], 0) / days.length : null, 2);

export function playersChart(days, changes) {
  const read = (one) => ({ y: one.players, part: one.new_players, words: `${counted(one.players, "player")}, ${exact(one.new_players)} new` });
  return dayChart(days, changes, read, { title: "Players a day, on average", figure: dailyMean(days, "players"), caption: "The yellow part is those who were new." });
}

export function roundsChart(days, changes) {
  const read = (one) => ({ y: one.rounds, part: one.quits, words: quitsIn(one) });
  return dayChart(days, changes, read, { title: "Rounds a day, on average", figure: dailyMean(days, "rounds"), caption: "The yellow part is those that were quit." });
}

/** As a figure and its words. */
export function returnFigure({ after, players, returned, share }) {
  const when = after === 1 ? "the next day" : `on day ${after}`;
  return [percent(share), [`came back ${when}`, note(players ? `${exact(returned)} of ${exact(players)}` : "too soon to tell")]];
}
