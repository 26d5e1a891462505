// A round's replay, with its pacing and its timeline.

import { get } from "../api.js";
import { playerLink } from "../parts/basics.js";
import { drawPacing, minutes } from "../parts/pacing.js";
import { part } from "../screen.js";
import { card, make, note } from "../shared/elements.js";
import { drawClock, drawReplay } from "../shared/replay.js";
import { drawTimeline } from "../shared/timeline.js";
import { sentences, setting } from "../words.js";

export async function roundPage({ name }, player, number) {
  const replay = await get([name, "players", player, "replays", number]);
  return [part(roundTitle, player, replay.round), part(replayCard, replay)];
}

const roundTitle = (player, number) => make("h2", { className: "title" }, playerLink(player), `, round ${number}`);

function replayCard(replay) {
  const { ground, pacing, timeline } = replay;
  const [stage, paced, timed] = [make("div", { className: "stage" }), make("div", { className: "pacing" }), make("div")];
  // Once it is on the page, and has a width.
  queueMicrotask(() => {
    const cursors = [pacing && drawPacing(paced, pacing), timeline && drawTimeline(timed, timeline)];
    const showTime = (time) => cursors.forEach((show) => show?.(time));
    if (ground) drawReplay(stage, replay, ground, showTime, pacing ? minutes : undefined);
    else if (pacing) drawClock(stage, pacing.times, showTime, minutes);
  });
  const words = sentences(
    pacing && "Each live knob is drawn with its harder end at the top.",
    !ground && "This round came with no trace.",
    timeline?.times.length ? "These are expressions, not feelings." : "It has no readings of the player's face.",
  );
  return card(`${replay.outcome} after ${setting(replay.duration)}`, stage, pacing && paced, timed, note(words));
}
