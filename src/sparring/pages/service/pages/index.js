// Which page an address asks for. A page takes the game's figures, fetches what else it needs, and gives its parts.

import { here, linkTo } from "../address.js";
import { CallError, get, getInRange } from "../api.js";
import { link, message } from "../parts/basics.js";
import { part } from "../screen.js";
import { card, make } from "../shared/elements.js";
import { percent } from "../words.js";
import { activityPage } from "./activity.js";
import { connectionPage } from "./connection.js";
import { contextPage } from "./context.js";
import { contextsPage } from "./contexts.js";
import { experimentPage } from "./experiment.js";
import { firstRunPage } from "./first-run.js";
import { overviewPage } from "./overview.js";
import { playerPage } from "./player.js";
import { playersPage } from "./players.js";
import { roundPage } from "./round.js";

const TABS = new Map([
  ["", { label: "Overview", open: overviewPage, hasRange: true }],
  ["activity", { label: "Activity", open: activityPage, hasRange: true }],
  ["contexts", { label: "Contexts", open: contextsPage, hasRange: true }],
  ["players", { label: "Players", open: playersPage, hasRange: true }],
  ["experiment", { label: "Experiment", open: experimentPage }],
  ["connection", { label: "Connection", open: connectionPage }],
]);

function route({ names: [, player, round, ...rest], options: { page = "", context } }, game) {
  if (rest.length || !TABS.has(page)) throw new CallError("The dashboard has no such page.", 404);
  if (round) return { tab: "players", open: () => roundPage(game, player, round) };
  if (player) return { tab: "players", open: () => playerPage(game, player) };
  if (context) return { tab: "contexts", open: () => contextPage(game, context), hasRange: true };
  const { open, hasRange } = TABS.get(page);
  return hasRange && !game.stored ? { tab: page, open: () => firstRunPage(game) } : { tab: page, open: () => open(game), hasRange };
}

function missing(why, game) {
  return card("There is no such page", make("p", {}, why), link("home", `#${encodeURIComponent(game)}`, `Go to ${game}`));
}

/** The `parts` to show and what the `toolbar` needs. While the service `isLoading` rounds, it should be asked again at once. */
export async function load() {
  const { games: names } = await get([]);
  if (!here().names.length) history.replaceState(null, "", linkTo([names[0]], here().options));
  const address = here();
  const [name] = address.names;
  if (!names.includes(name)) return { toolbar: { names }, parts: [part(missing, `No game called '${name}' is being served.`, names[0])] };
  const toolbar = { names, game: name, pages: [...TABS].map(([page, { label }]) => [page, label]) };
  try {
    const { is_ready, share } = await get([name, "loading"]);
    if (!is_ready) return { toolbar, isLoading: true, parts: [part(message, "Reading rounds", `${percent(share)} so far.`)] };
    const { tab, open, hasRange } = route(address, { name, ...(await getInRange([name])) });
    return { toolbar: { ...toolbar, current: tab, hasRange }, parts: await open() };
  } catch (error) {
    if (!error.isWrongAddress) throw error;
    return { toolbar: { ...toolbar, hasRange: error.status === 422 }, parts: [part(missing, error.message, name)] };
  }
}
