// One player's last rounds, with their export and erasure.

import { linkInGame } from "../address.js";
import { erase, get } from "../api.js";
import { charts } from "../charts/chart.js";
import { action, download, showNotice } from "../parts/actions.js";
import { contextLink, link, message, styled } from "../parts/basics.js";
import { measuresOf } from "../parts/goals.js";
import { teamCard } from "../parts/teams.js";
import { byRound, goalChart, knobCharts, scoreCharts } from "../parts/trends.js";
import { part } from "../screen.js";
import { card, make, note, table } from "../shared/elements.js";
import { amount, counted, moment, sentences, setting } from "../words.js";

export async function playerPage({ name, description }, player) {
  const own = await get([name, "players", player]);
  const title = part(titleRow, name, player);
  if (!own.trend.length) return [title, part(message, "No rounds", "This player has reported none yet.")];
  const words = `${counted(own.rounds, "round")} in all. A point of a result covers ${own.window} rounds. Below it, × is a catch, ■ a quit and ○ any other ending.`;
  return [
    title,
    own.flag && part(flagCard, own.flag, own.why),
    part(note, words),
    part(playerCharts, own, description),
    part(teamCard, "Personalities in the last round", own.team),
    part(teamCard, `The player's own, from ${own.window} rounds of decisions`, own.people.map(([person, weights]) => [person ?? player, weights])),
    part(roundsCard, own, description),
  ];
}

function titleRow(game, player) {
  const path = [game, "players", player];
  const exported = (format) => download(`Export ${format.toUpperCase()}`, `player.${format}`, [...path, "export"], { format });
  const eraser = action("Delete", `${player} may not have been deleted.`, async () => {
    if (!confirm(`Delete everything stored about ${player}? This cannot be undone.`)) return;
    const { rounds, pending } = await erase(path);
    addEventListener("hashchange", () => showNotice(sentences(`Deleted the player, with ${counted(rounds, "round")}.`, pending)), { once: true });
    location.replace(linkInGame([], { page: "players" }));
  });
  return make("div", { className: "row" }, make("h2", { className: "title" }, player), exported("json"), exported("csv"), eraser);
}

const flagCard = (flag, why) => styled("findings", message(flag === "bored" ? "Probably bored" : "Struggling", why));

function playerCharts(own, description) {
  return charts(own.goals.map((one) => goalChart(one, byRound)), scoreCharts(own, byRound, description), knobCharts(own, byRound, description));
}

function roundsCard({ player, trend }, description) {
  const knobs = Object.keys(description.knobs);
  const measures = measuresOf(description).filter((name) => name !== "duration");
  const among = (values, name) => (Object.hasOwn(values, name) ? values[name] : null);
  const rows = trend.toReversed().map((round) => [
    link(`round ${round.number}`, linkInGame([player, round.number]), round.number),
    make("div", {}, moment(round.at)),
    round.context ? Object.assign(contextLink(round.context), { id: `context of ${round.number}` }) : "–",
    make("span", { className: `outcome ${round.outcome}` }, round.outcome),
    setting(round.duration),
    ...measures.map((name) => amount(name === "margin" ? round.margin : among(round.measures, name))),
    ...knobs.map((name) => setting(among(round.knobs, name))),
    round.reason,
  ]);
  const header = ["Round", "Played", "Context", "Outcome", "Duration", ...measures, ...knobs, "Reason"];
  return card("Rounds, latest first", note("A round's number leads to its replay."), table(header, rows, true));
}
