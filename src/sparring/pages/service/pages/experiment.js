// Which goal keeps people playing, and whether adapting beats not adapting.

import { get } from "../api.js";
import { heading, styled } from "../parts/basics.js";
import { copyable } from "../parts/commands.js";
import { answerCard } from "../parts/verdict.js";
import { part } from "../screen.js";
import { card, make, note, table } from "../shared/elements.js";
import { amount, decimal, exact, percent, withNames } from "../words.js";

const STATES = { waiting: ["waiting", "Too early to tell"], winner: ["working", "There is a winner"], mixed: ["attention", "The results are mixed"], alike: ["waiting", "The groups are alike"] };
const EXAMPLE = `[experiment]
name = "how-hard"
groups.usual = {}
groups.gentle = { goal.catch_rate = 0.3 }
groups.fixed = { adapt = false }`;

export async function experimentPage({ name, description }) {
  const [experiment, comparison] = await Promise.all([get([name, "experiment"]), get([name, "comparison"])]);
  const hasControl = description.control > 0 || comparison.control > 0;
  return [
    part(heading, "Which goal keeps people playing?"),
    experiment && part(answerCard, ...STATES[experiment.state], experiment.headline),
    experiment && part(groupsCard, experiment),
    experiment && part(measureCards, experiment),
    experiment && part(explanation, experiment.note),
    hasControl && part(controlCard, comparison),
    hasControl && comparison.contexts.length && part(contextsCard, comparison.contexts),
    !experiment && part(invitation),
  ];
}

const explanation = (words) => note(withNames(words));

function invitation() {
  const words = "An experiment splits players among several goals, and tells you which group plays on longest. To start one, add a table like this to the end of the game's file.";
  return card("No experiment is running", make("p", {}, words), copyable("experiment", EXAMPLE));
}

function groupsCard({ name, groups, winner, baseline }) {
  const role = (group) => [group === winner && "winner", group === baseline && "baseline"].filter(Boolean).join(", ");
  const rows = groups.map((one) => [[one.name, make("div", { className: "flag" }, role(one.name))], exact(one.players), withNames(one.plays)]);
  return styled("named", card(`The groups of ${name}`, table(["Group", "Players", "Plays with"], rows)));
}

/** Above or below 0, if the whole interval is. */
const sideOf = ({ low, high }) => (low === null ? null : low > 0 ? 1 : high < 0 ? -1 : 0);

function measureCards({ rows, baseline }) {
  const measureCard = ({ measure, unit, groups }) => {
    if (groups.every((one) => one.value === null)) return card(measure, note(measure === "rating" ? "Nobody has rated a round." : "Too soon to tell."));
    const [value, step] = unit === "share" ? [percent, (share) => `${Math.round(100 * share)}`] : [amount, (number) => amount(number, 2)];
    const units = unit === "time" ? note("In the unit of your rounds' durations.") : null;
    const signed = (number) => `${number > 0 ? "+" : ""}${step(number)}`;
    const against = (one) => {
      if (one.group === baseline || one.low === null) return one.group === baseline ? "–" : "cannot tell yet";
      const words = ["clearly less", "no clear difference", "clearly more"][sideOf(one) + 1];
      return [make(sideOf(one) ? "b" : "span", {}, words), note(`${signed(one.low)} to ${signed(one.high)}${unit === "share" ? " points" : ""}`)];
    };
    return card(measure, table(["Group", "Average", `Against ${baseline}`], groups.map((one) => [one.group, value(one.value), against(one)])), units);
  };
  return make("div", { className: "charts measures" }, rows.map(measureCard));
}

function comparisonCells(one) {
  const figure = /^(catch rate|share )/.test(one.measure) ? percent : (value) => (Math.abs(value) < 10 ? decimal(value) : amount(value));
  const words = sideOf(one) === null ? "cannot tell yet" : ["lower when adapted", "no clear difference", "higher when adapted"][sideOf(one) + 1];
  return [figure(one.adapted), figure(one.control), [make(sideOf(one) ? "b" : "span", {}, words), one.low === null ? null : note(`${figure(one.low)} to ${figure(one.high)}`)]];
}

function controlCard({ adapted, control, measures, note: words }) {
  const header = ["Per player", `Adapted (${exact(adapted)})`, `Control (${exact(control)})`, "Difference"];
  const intro = make("p", {}, "The control group always gets the start setup. Everybody else is adapted to.");
  return card("Does adapting help?", intro, table(header, measures.map((one) => [one.measure, ...comparisonCells(one)])), explanation(words));
}

function contextsCard(contexts) {
  const rows = contexts.map((one) => [[one.context || "(none)", note(`${one.measure}, goal ${(one.measure === "catch rate" ? percent : amount)(one.goal)}`)], ...comparisonCells(one)]);
  return card("The same, context by context", table(["Context", "Adapted", "Control", "Difference"], rows));
}
