// The funnel: how many players reach each context, and where they stop.

import { here, picked } from "../address.js";
import { getInRange } from "../api.js";
import { contextLink, gauge, heading, message, noRounds, styled } from "../parts/basics.js";
import { goalCells, goalHeader } from "../parts/goals.js";
import { paging, searchBox, sortedTable } from "../parts/lists.js";
import { heatMaps } from "../parts/maps.js";
import { control, part } from "../screen.js";
import { card, make, note } from "../shared/elements.js";
import { exact, percent } from "../words.js";

const [PAGE, SORT] = [50, "reached"];

export async function contextsPage({ name, description, players, rounds, contexts }) {
  const title = part(heading, "Where do people stop?", "A context is a level or a mode, as your game names it.");
  if (!rounds) return [title, part(noRounds)];
  if (contexts.every((one) => one.name === null)) {
    const words = "Send a context, such as the level's name, when you open a round. Each then gets a row here, and a page.";
    return [title, part(message, "No round has a context", words), part(heatMaps, await getInRange([name, "heat"]))];
  }
  const { options } = here();
  const list = await getInRange([name, "contexts"], { ...picked(options, ["search", "order", "skip"]), sort: options.sort ?? SORT });
  return [title, control(searchBox, "Search contexts"), part(funnelCard, list, players, description)];
}

function funnelCard(list, players, description) {
  const [result, goal] = goalHeader(description);
  const columns = [
    ["Context", "name"], ["Reached", "reached"], ["Won", "passed"], ["Quit", "quit"], ["Left", "left"],
    ["Rounds", "rounds"], ["Rounds quit", "quit_rate"], [result, result === "Caught" && "catch_rate"], [goal],
  ];
  const bar = ({ reached, left, quit }) => gauge(["left", reached / players], ["stayed", (reached - left) / players], ["quit", quit / players]);
  const rows = list.contexts.map((one) => [
    [one.name ? contextLink(one.name) : "(none)", bar(one)], ...[one.reached, one.passed, one.quit, one.left, one.rounds].map(exact),
    percent(one.quit_rate), ...goalCells(one, description),
  ]);
  const made = card(
    "The funnel",
    note(["A bar is the share of all players who reached the context. Its ", make("b", { className: "catching" }, "red end"), " is those who left there, and its ", make("b", { className: "interest" }, "yellow line"), " those who quit a round."]),
    sortedTable(columns, rows, SORT),
    paging(list, rows.length, PAGE),
    note(`Reached, won, quit and left count players: who played it, who won it, who quit a round of it, and whose last round was there, over ${list.gone_days} days ago.`),
  );
  return styled("funnel", made);
}
