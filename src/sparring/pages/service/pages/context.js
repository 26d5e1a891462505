// One context, or all that match a pattern.

import { linkInGame } from "../address.js";
import { get, getInRange } from "../api.js";
import { charts } from "../charts/chart.js";
import { figures, gauge, heading, link, noRounds, subheading } from "../parts/basics.js";
import { heatMaps } from "../parts/maps.js";
import { skillChart } from "../parts/skill.js";
import { byDate, goalChart, knobCharts, quitChart, scoreCharts } from "../parts/trends.js";
import { findingsCard } from "../parts/verdict.js";
import { part } from "../screen.js";
import { card, make, note, table } from "../shared/elements.js";
import { counted, exact, moment, percent, setting } from "../words.js";

export async function contextPage({ name, description }, context) {
  const own = await getInRange([name, "contexts", context]);
  const title = part(heading, context, own.contexts > 1 ? `The ${counted(own.contexts, "context")} that match this pattern.` : null);
  if (!own.rounds) return [title, part(noRounds)];
  const [{ findings }, { file }, heat] = await Promise.all([getInRange([name, "verdict"]), get([name, "traffic"]), getInRange([name, "heat"], { context })]);
  return [
    title,
    part(findingsCard, findings.filter((one) => one.context === context)),
    part(fatesCard, own),
    part(resultCharts, own, file.changes),
    part(heatMaps, heat),
    part(replaysCard, own.replays),
    part(subheading, "What players are given here"),
    own.knobs.length && part(limitsCard, own.knobs),
    part(settingCharts, own, file.changes, description),
  ];
}

function fatesCard({ reached, passed, quit, left, gone_days }) {
  const fates = [[passed, "won it"], [quit, "quit a round"], [left, `left here, over ${gone_days} days ago`]];
  return card("Its players", figures([[exact(reached), "reached it"], ...fates.map(([count, words]) => [percent(count / reached), `${words} (${exact(count)})`])]));
}

const resultCharts = (own, changes) => charts(own.goals.map((one) => goalChart(one, byDate(changes))), quitChart(own, byDate(changes)), skillChart(own.skill));
const settingCharts = (own, changes, description) => charts(knobCharts(own, byDate(changes), description), scoreCharts(own, byDate(changes), description));

function replaysCard(replays) {
  const rows = replays.map(({ player, number, outcome, duration, at, has_trace }) => [
    link(`replay ${player} ${number}`, linkInGame([player, number]), `${player}, round ${number}`),
    make("span", { className: `outcome ${outcome}` }, outcome), setting(duration), make("div", {}, moment(at)), has_trace ? "yes" : "no",
  ]);
  return card("Rounds to watch", table(["Round", "Outcome", "Duration", "Played", "Trace"], rows), note("The latest with each outcome. A replay shows movement only if the game sent a trace."));
}

function limitsCard(knobs) {
  const end = (value, share, kind) => [make("div", {}, `${percent(share)} at ${setting(value)}${kind ? `, the ${kind}` : ""}`), gauge(["stayed", share ?? 0])];
  const rows = knobs.map(({ name, low, high, typical, at_low, at_high, harder }) => {
    const kinds = { up: ["easiest", "hardest"], down: ["hardest", "easiest"] }[harder] ?? [];
    return [name, setting(typical), end(low, at_low, kinds[0]), end(high, at_high, kinds[1])];
  });
  const words = "A knob that is often at its easiest can make the game no easier for those players. The same goes for its hardest.";
  return card("Have the knobs room left?", table(["Knob", "Typical", "Rounds at its lowest", "Rounds at its highest"], rows), note(words));
}
