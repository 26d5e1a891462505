// What the dashboard shows of a game and of a player.

import { drawPacing, minutes } from "./pacing.js";
import { card, make, note, table } from "./shared/elements.js";
import { drawClock, drawReplay } from "./shared/replay.js";
import { drawTimeline } from "./shared/timeline.js";
import { drawTrend } from "./shared/trend.js";

const SHOWN = 30; // a player's rounds, on charts
const MODES = {
  adapt: "Adapting to each player",
  watch: "Only watching: everybody gets the start setup",
  freeze: "Frozen: everybody keeps their last setup",
};

const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);
const decimal = (value) => (value === null ? "–" : value.toFixed(2));
const brief = (value) => (typeof value === "number" ? String(Number(value.toPrecision(4))) : (value ?? "–"));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const amount = (value) => (value === null ? "–" : value.toLocaleString("en", { maximumSignificantDigits: Math.max(3, Math.abs(value).toFixed().length) }));
const exact = (value) => value.toLocaleString("en", { maximumSignificantDigits: 15 });
const compact = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
const median = (one) => `${one?.at_least ? "at least " : ""}${amount(one?.median ?? null)}`;

/** The measures that the game or any of its contexts aims at. */
const measuresOf = ({ goal, contexts }) => [...new Set([goal, ...Object.values(contexts)].flatMap((one) => one.measure ?? []))];
const hasCatchRate = ({ goal, contexts }) => !goal.measure || Object.values(contexts).some((one) => one.catch_rate !== null);
const choiceOf = ({ challenge, catch_rate }) => challenge ?? (catch_rate === null ? "–" : `caught ${percent(catch_rate)}`);
const captionOf = ({ rounds, rounds_per_point }) => `last ${counted(rounds, "round")}, ${rounds_per_point} to a point`;

export const linkTo = (...names) => `#${names.map(encodeURIComponent).join("/")}`;

function findingsCard(findings) {
  const shown = card("Check your game", ...findings.map((one) => make("p", {}, one)));
  shown.classList.add("findings");
  return shown;
}

function rehearsalCard({ rehearsals, rounds_each, seconds_each, backlog }) {
  const figures = [
    [amount(rounds_each), "simulated rounds per real one"],
    [amount(seconds_each), "seconds per real round"],
    [seconds_each ? amount(Math.round(3600 / seconds_each)) : "–", "real rounds an hour, at most"],
    [backlog.toLocaleString("en"), `player${backlog === 1 ? "" : "s"} waiting`],
  ];
  return card(
    "What rehearsal costs",
    make("div", { className: "costs" }, figures.map(([figure, label]) => make("div", {}, make("b", {}, figure), label))),
    note(`From ${counted(rehearsals, "rehearsal")} since this server started. A player who is waiting gets the best setup so far.`),
  );
}

function failureCard({ failures, last_failure: { time, message, is_over } }) {
  const when = `It has failed ${counted(failures, "time")}, last at ${new Date(time).toLocaleString()}.`;
  const shown = card(
    is_over ? "The simulator failed, and has worked since" : "The simulator is failing",
    make("p", {}, `${when} Rounds are still handed out and stored.`),
    make("pre", { className: "output" }, message),
  );
  shown.classList.toggle("findings", !is_over);
  return shown;
}

export function gameView(game, { players }, comparison, cost, paging) {
  const { name, mode, control } = game.description;
  const heading = [
    make("h2", { className: "title" }, name),
    note(`${MODES[mode]}${control ? `, but for a control group of ${percent(control)}, which the charts leave out` : ""}. ${counted(game.players, "player")}.`),
    game.findings.length ? findingsCard(game.findings) : null,
    cost?.last_failure ? failureCard(cost) : null,
  ];
  if (!game.rounds) {
    const call = make("code", {}, `POST /v1/games/${name}/players/NAME/rounds`);
    return [...heading, card("No rounds yet", make("p", {}, "Open one with ", call, " and report its result."))];
  }
  const person = (player) => make("a", { id: `player ${player}`, href: linkTo(name, player) }, player);
  const typical = (knob) => `${knob.choices.length ? "commonest" : "mean"} of last ${game.rounds_per_point}`;
  return [
    ...heading,
    charts(game.goals.map((one) => goalChart(one, captionOf(one))), game, game.trend, game.description, captionOf(game), typical),
    note(`Unless they say otherwise, the figures above the charts are over the last ${counted(game.rounds, "round")}. A goal is the mean of those rounds' own, with the players' choices.`),
    mediansNote(game.description),
    cost ? rehearsalCard(cost) : null,
    personalitiesCard(`Personalities, mean of the last ${game.rounds_per_point} rounds`, game.team),
    comparison && (comparison.control || control) ? comparisonCard(comparison, game.description) : null,
    game.contexts.some((one) => one.name !== null) ? contextsCard(game.contexts, game.description) : null,
    card(
      "Players, latest first",
      table(
        ["Player", "Rounds", ...goalHeader(game.description), "Challenge", "Interest", "Mode", "Last reason"],
        players.map((one) => [
          person(one.player), one.rounds, ...goalCells(one, game.description), choiceOf(one.preferences), decimal(one.interest), one.mode, one.reason,
        ]),
        true,
      ),
      make("div", { className: "row" }, paging),
      note("Each player's figures are from their last 20 rounds."),
    ),
  ];
}

export function playerView({ description }, player, actions) {
  const shown = player.trend.slice(-SHOWN);
  const title = make("div", { className: "row" }, make("h2", { className: "title" }, player.player), actions);
  if (!shown.length) return [title, card("No rounds", note("Nothing has been reported for this player."))];
  const knobs = Object.keys(description.knobs);
  const measures = measuresOf(description).filter((name) => name !== "duration");
  const measured = (round, name) => (name === "margin" ? round.margin : Object.hasOwn(round.measures, name) ? round.measures[name] : null);
  const rows = player.trend.toReversed().map((round) => [
    make("a", { id: `round ${round.number}`, href: linkTo(description.name, player.player, round.number) }, round.number), round.context ?? "–", round.outcome, brief(round.duration),
    ...measures.map((name) => amount(measured(round, name))), ...knobs.map((name) => brief(round.knobs[name])), round.reason,
  ]);
  const goals = player.goals.map((one) => goalChart({ ...one, trend: one.trend.slice(-SHOWN) }));
  return [
    title,
    note(`Each point covers ${player.window} rounds. A cross is a catch and a ring is any other ending.`),
    charts(goals, player, shown, description, `rounds ${shown[0].number} to ${shown.at(-1).number}`, () => "latest"),
    mediansNote(description),
    personalitiesCard("Personalities in the last round", player.team),
    personalitiesCard(`The player's own, from ${player.window} rounds of decisions`, player.people.map(([name, weights]) => [name ?? player.player, weights])),
    card("Rounds, latest first", table(["Round", "Context", "Outcome", "Duration", ...measures, ...knobs, "Reason"], rows, true)),
  ];
}

export function roundView({ description }, replay) {
  const { ground, pacing, timeline } = replay;
  const [stage, paced, timed] = [make("div", { className: "stage" }), make("div", { className: "pacing" }), make("div")];
  // Once it is on the page, and has a width.
  queueMicrotask(() => {
    const cursors = [pacing && drawPacing(paced, pacing), timeline && drawTimeline(timed, timeline)];
    const showTime = (time) => cursors.forEach((show) => show?.(time));
    if (ground) drawReplay(stage, replay, ground, showTime, pacing ? minutes : undefined);
    else if (pacing) drawClock(stage, pacing.times, showTime, minutes);
  });
  const back = make("a", { id: "back", href: linkTo(description.name, replay.player) }, replay.player);
  const notes = [
    pacing && "Each live knob is drawn with its harder end at the top.",
    !ground && "This round came with no trace.",
    timeline?.times.length ? "These are expressions, not feelings." : "It has no readings of the player's face.",
  ];
  return [
    make("h2", { className: "title" }, back, `, round ${replay.round}`),
    card(`${replay.outcome} after ${brief(replay.duration)}`, stage, pacing && paced, timed, note(notes.filter(Boolean).join(" "))),
  ];
}

const goalHeader = (description) => [measuresOf(description).length ? "Result" : "Caught", "Goal"];

/** With a line for each goal that these rounds had. */
function goalCells({ catch_rate, goal, medians }, description) {
  if (!measuresOf(description).length) return [percent(catch_rate), percent(goal)];
  const lines = medians.map((one) => [`median ${one.measure} ${median(one)}`, exact(one.goal)]);
  if (goal !== null) lines.unshift([`caught ${percent(catch_rate)}`, percent(goal)]);
  return [0, 1].map((column) => (lines.length ? lines.map((line) => make("div", {}, line[column])) : "–"));
}

function mediansNote(description) {
  const measures = measuresOf(description);
  const bounds = " A round that timed out or was quit lasted at least so long; an arrowhead marks a median that such rounds hide.";
  return measures.length ? note(`A round counts only towards the goal of its own context.${measures.includes("duration") ? bounds : ""}`) : null;
}

/** A catch rate, or the median of a measure, over the rounds that aim at it. */
function goalChart(now, caption) {
  const { measure, goal, trend } = now;
  if (!measure) {
    const options = { goal, labels: ["0%", "50%", "100%"], caption };
    return chart(`Catch rate, goal ${percent(goal)}`, percent(now.catch_rate), "catching", trend, "catch_rate", options);
  }
  const values = [0, measure === "margin" ? 1 : 2 * goal, ...trend.map((point) => point.median ?? 0)];
  const low = Math.min(...values);
  const span = Math.max(...values) - low || 1;
  const places = trend.map((point) => ({ ...point, one: point.median === null ? null : (point.median - low) / span }));
  const made = chart(`Median ${measure}, goal ${exact(goal)}`, median(now), "catching", places, "one", {
    goal: (goal - low) / span, labels: [0, 0.5, 1].map((share) => compact(low + share * span)), caption,
  });
  made.classList.add("named", "median");
  return made;
}

/** `lastPointOf` says what the figure above a knob's chart is. */
function charts(goalCharts, now, trend, description, caption, lastPointOf) {
  const { knobs, attributes } = description;
  const cards = [
    ...goalCharts,
    chart("Interest", decimal(now.interest), "interest", trend, "interest", { labels: ["0", "0.5", "1"], caption }),
  ];
  if (Object.keys(attributes).length) {
    cards.push(chart("Error", decimal(now.error), "knob", trend, "error", { labels: ["0", "0.5", "1"], caption }));
  }
  if (trend.some((point) => point.valence !== null)) {
    const centred = trend.map(({ valence }) => ({ one: valence === null ? null : (valence + 1) / 2 }));
    cards.push(chart("Valence expressed", decimal(now.valence), "knob", centred, "one", { labels: ["-1", "0", "1"], caption }));
    cards.push(chart("Arousal expressed", decimal(now.arousal), "interest", trend, "arousal", { labels: ["0", "0.5", "1"], caption }));
  }
  for (const [name, { low, high, choices }] of Object.entries(knobs)) {
    const place = (value) => (choices.length ? choices.indexOf(value) / (choices.length - 1) : (value - low) / (high - low));
    const places = trend.map((point) => place(point.knobs[name])).map((one) => ({ one: one >= 0 && one <= 1 ? one : null }));
    const ends = choices.length ? [choices[0], choices.length === 3 ? choices[1] : "", choices.at(-1)] : [low, (low + high) / 2, high];
    const labels = ends.map((end) => brief(end).slice(0, 6));
    cards.push(chart(`${name}, ${lastPointOf(knobs[name])}`, brief(trend.at(-1)?.knobs[name]), "knob", places, "one", { labels, caption }));
    cards.at(-1).classList.add("named");
  }
  return make("div", { className: "cards" }, cards);
}

function chart(title, figure, colour, points, field, options) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.classList.add("chart", colour);
  Object.assign(svg, { role: "img", ariaLabel: `${title}: now ${figure}` });
  drawTrend(svg, points, field, options);
  return card([title, make("b", {}, figure)], svg);
}

function personalitiesCard(title, members) {
  const weight = ([action, value]) => make("label", {}, make("span", {}, `${action} ${decimal(value)}`), make("meter", { value }));
  const member = ([name, weights]) => make("div", { className: "personality" }, make("b", {}, name), Object.entries(weights).map(weight));
  return members.length ? card(title, make("div", { className: "personalities" }, members.map(member))) : null;
}

function contextsCard(contexts, description) {
  const label = ({ name, contexts }) => (contexts > 1 ? `${name} (${counted(contexts, "context")})` : (name ?? "(none)"));
  const rows = contexts.map((one) => [label(one), one.rounds, ...goalCells(one, description), decimal(one.interest)]);
  const shown = card(
    "Contexts",
    table(["Context", "Rounds", ...goalHeader(description), "Interest"], rows),
    contexts.some((one) => one.contexts > 1) ? note("A context that matches a pattern gets a row of its own, too, from its third round.") : null,
  );
  shown.classList.add("contexts");
  return shown;
}

function comparisonCard({ adapted, control, measures }, description) {
  const rows = measures.map(({ measure, low, high, ...means }) => {
    const verdict = low === null ? "cannot tell yet" : low > 0 ? "higher when adapted" : high < 0 ? "lower when adapted" : "no clear difference";
    return [measure, decimal(means.adapted), decimal(means.control), low === null ? "–" : `${decimal(low)} to ${decimal(high)}`, verdict];
  });
  return card(
    "Beside the control group",
    table(["Per player", `Adapted (${adapted})`, `Control (${control})`, "Difference, 95%", ""], rows),
    note([
      "From each player's last 20 rounds.",
      hasCatchRate(description) && "Even a fixed setup that suited them would be about 0.09 from a catch rate's goal, by luck.",
      measuresOf(description).some((name) => name !== "margin") && "A median's distance is in logarithms: 0.1 is about 10%, and 0.7 is double or half.",
    ].filter(Boolean).join(" ")),
  );
}
