// Who is struggling or bored, the spread of skill, and everybody.

import { here, linkWith, picked } from "../address.js";
import { getInRange } from "../api.js";
import { charts } from "../charts/chart.js";
import { heading, noRounds, playerLink } from "../parts/basics.js";
import { goalCells, goalHeader } from "../parts/goals.js";
import { paging, searchBox, sortedTable } from "../parts/lists.js";
import { skillChart } from "../parts/skill.js";
import { control, part } from "../screen.js";
import { card, make, note } from "../shared/elements.js";
import { decimal, exact, moment, percent } from "../words.js";

const PAGE = 20;

export async function playersPage({ name, description, players, rounds }) {
  const title = part(heading, "Who is it failing?");
  if (!rounds) return [title, part(noRounds)];
  const choices = picked(here().options, ["search", "sort", "order", "flag", "skip"]);
  const [list, skill] = await Promise.all([getInRange([name, "players"], choices), getInRange([name, "skill"])]);
  return [title, part(summary, { "": players, ...list.flags }, list.rule, skill), control(searchBox, "Search players"), part(listCard, list, description)];
}

function summary(counts, rule, skill) {
  const chosen = here().options.flag ?? "";
  const filter = ([flag, count]) =>
    make("a", { id: `flag ${flag}`, className: flag, href: linkWith({ flag, skip: null }), ariaCurrent: flag === chosen }, make("b", {}, exact(count)), ` ${flag || "in all"}`);
  const filters = make("div", { className: "figures filters" }, Object.entries(counts).map(filter));
  return charts(card("Players", filters, note(`Choose one to list them. ${rule}`)), skillChart(skill));
}

const choiceOf = ({ challenge, catch_rate }) => challenge ?? (catch_rate === null ? "–" : `caught ${percent(catch_rate)}`);

function listCard(list, description) {
  const [result, goal] = goalHeader(description);
  const columns = [
    ["Player", "name"], ["Rounds", "rounds"], [result, result === "Caught" && "catch_rate"], [goal], ["Quit", "quit_rate"], ["Challenge"],
    ["Skill", "skill"], ["Interest", "interest"], ["Mode"], ["Last played", "latest"], ["Why, or the last setup's reason"],
  ];
  const rows = list.players.map((one) => [
    [playerLink(one.player), one.flag && make("div", { className: `flag ${one.flag}` }, one.flag)],
    exact(one.rounds), ...goalCells(one, description), percent(one.quit_rate), choiceOf(one.preferences),
    decimal(one.skill), decimal(one.interest), one.mode, make("div", {}, moment(one.at)), one.why ?? one.reason,
  ]);
  const title = { struggling: "Struggling players", bored: "Bored players" }[here().options.flag] ?? "All players";
  return card(title, sortedTable(columns, rows, "latest", true), paging(list, rows.length, PAGE), note(`Each player's figures are from their last ${list.window} rounds.`));
}
