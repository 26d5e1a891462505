// The way to a first round, and whatever stands in it.

import { get } from "../api.js";
import { heading } from "../parts/basics.js";
import { examples } from "../parts/commands.js";
import { failureCard } from "../parts/rehearsal.js";
import { faultParts, getTraffic } from "../parts/traffic.js";
import { part } from "../screen.js";
import { card, make } from "../shared/elements.js";
import { counted, withNames } from "../words.js";

export async function firstRunPage({ name, description }) {
  const [traffic, cost] = await Promise.all([getTraffic(name), get([name, "rehearsal"])]);
  return [
    part(heading, "No rounds yet", "This page changes by itself when the first one arrives."),
    ...faultParts(traffic, description),
    cost?.last_failure && part(failureCard, cost),
    part(servedStep, name, Object.keys(description.knobs).length, traffic.file.path),
    part(tryStep, traffic.example),
    part(connectStep),
  ];
}

function servedStep(name, knobs, path) {
  const edits = path ? [" Edits to ", make("code", {}, path), " apply when you save it."] : [];
  return card("1. Serve the game ✓", make("p", {}, make("code", {}, name), ` is being served, with ${counted(knobs, "knob")}: the settings that Sparring may change.`, edits));
}

function tryStep(example) {
  const words = "Run one of these. It asks for a setup, which is a value for each knob, and then reports a made-up result, as a bot's.";
  return card("2. Try a round", make("p", {}, words), examples(example));
}

function connectStep() {
  const words = "Make those two calls from your game: one before each round, and one after. The `clients` folder has a library for Unity, Godot, JavaScript and Python.";
  return card("3. Connect your game", make("p", {}, withNames(words), " ", make("a", { href: "docs/" }, "See every call"), "."));
}
