// The verdict first, then what it rests on.

import { linkInGame } from "../address.js";
import { get, getInRange } from "../api.js";
import { charts } from "../charts/chart.js";
import { downloads } from "../parts/actions.js";
import { contextLink, gauge, link, noRounds, styled, subheading } from "../parts/basics.js";
import { playersChart } from "../parts/days.js";
import { goalCells, goalHeader } from "../parts/goals.js";
import { failureCard } from "../parts/rehearsal.js";
import { teamCard } from "../parts/teams.js";
import { brokenFileCard, troubleSummary } from "../parts/traffic.js";
import { byDate, goalChart, knobCharts, quitChart, scoreCharts } from "../parts/trends.js";
import { verdictCard } from "../parts/verdict.js";
import { part } from "../screen.js";
import { card, make, note, table } from "../shared/elements.js";
import { counted, exact, moment, percent, sentences } from "../words.js";

const MODES = {
  adapt: "Adapting to each player",
  watch: "Only watching: everybody gets the start setup",
  freeze: "Frozen: everybody keeps their last setup",
};

export async function overviewPage(game) {
  const { name, description } = game;
  const [verdict, { days }, traffic, cost] = await Promise.all([
    getInRange([name, "verdict"]), getInRange([name, "activity"]), get([name, "traffic"]), get([name, "rehearsal"]),
  ]);
  const { changes } = traffic.file;
  const alarms = [part(brokenFileCard, traffic.file), cost?.last_failure?.is_over === false && part(failureCard, cost)];
  if (!game.rounds) return [...alarms, part(noRounds)];
  return [
    ...alarms,
    part(verdictCard, verdict),
    description.experiment && part(experimentNotice, description.experiment),
    part(troubleSummary, traffic),
    part(subheading, "How it is going", scopeOf(game, changes)),
    part(resultCharts, game, days, changes),
    game.contexts.some((one) => one.name !== null) && part(contextsCard, game.contexts, description),
    part(subheading, "What players are given"),
    part(settingCharts, game, changes),
    part(teamCard, "Personalities, mean of the last 10 rounds", game.team),
    part(downloads, name),
  ];
}

function experimentNotice({ name }) {
  const words = [" is running. Where its groups have different goals, a goal shown here is their mean. ", link("groups", linkInGame([], { page: "experiment" }), "See its groups")];
  return make("p", { className: "card", id: "running" }, make("span", {}, "The experiment ", make("code", {}, name), ...words));
}

function scopeOf({ description: { mode, control, experiment }, players, rounds, latest, undated, left_out }, changes) {
  const hasControl = control > 0 || Object.values(experiment?.groups ?? {}).some((group) => group.adapt === false);
  return sentences(
    `${MODES[mode]}${control ? `, but for a control group of ${percent(control)}` : ""}.`,
    `${counted(rounds, "round")} by ${counted(players, "player")}${latest?.at ? `, the last on ${moment(latest.at)}` : ""}.`,
    hasControl && "The control group counts towards no goal.",
    undated && `Charts by date leave out ${counted(undated, "imported round")}.`,
    left_out && `Left out: ${counted(left_out, "round")} by bots.`,
    changes.length && "▼ marks a change to the game's file.",
  );
}

function resultCharts(game, days, changes) {
  return charts(game.goals.map((one) => goalChart(one, byDate(changes))), quitChart(game, byDate(changes)), playersChart(days, changes));
}

function settingCharts(game, changes) {
  return charts(knobCharts(game, byDate(changes), game.description), scoreCharts(game, byDate(changes), game.description));
}

function contextsCard(contexts, description) {
  const label = ({ name, contexts }) => (name === null ? "(none)" : contextLink(name, contexts > 1 ? `${name} (${counted(contexts, "context")})` : name));
  const beside = ({ catch_rate, goal }) => (catch_rate === null ? "" : gauge(["caught", catch_rate], ["aim", goal]));
  const rows = contexts.map((one) => [label(one), exact(one.rounds), ...goalCells(one, description), percent(one.quit_rate), beside(one)]);
  const made = card(
    "The most played contexts",
    table(["Context", "Rounds", ...goalHeader(description), "Quit", ""], rows),
    note(sentences(
      "A context is a level or a mode, as your game names it.",
      contexts.some((one) => one.catch_rate !== null) && "A bar is its catch rate, with a line at its goal.",
      contexts.some((one) => one.contexts > 1) && "One that matches a pattern gets a row of its own, too, from its third round.",
    )),
  );
  return styled("contexts", made);
}
