// Whether play is arriving, the file's changes, and what rehearsal costs.

import { get } from "../api.js";
import { heading, message } from "../parts/basics.js";
import { examples } from "../parts/commands.js";
import { costCard, failureCard } from "../parts/rehearsal.js";
import { faultParts, getTraffic } from "../parts/traffic.js";
import { part } from "../screen.js";
import { card, make, table } from "../shared/elements.js";
import { moment } from "../words.js";

export async function connectionPage({ name, description }) {
  const [traffic, cost] = await Promise.all([getTraffic(name), get([name, "rehearsal"])]);
  const isClear = !traffic.refused.length && !traffic.origins.length;
  return [
    part(heading, "Is play arriving?"),
    isClear && part(message, "Nothing was refused", "This server has refused no call and blocked no web page since it started."),
    ...faultParts(traffic, description),
    cost?.last_failure && part(failureCard, cost),
    cost && part(costCard, cost),
    traffic.file.path && part(changesCard, traffic.file),
    part(examplesCard, traffic.example),
  ];
}

function changesCard({ path, changes }) {
  const rows = changes.toReversed().map(({ at, says }) => [make("div", {}, moment(at)), says]);
  const words = make("p", {}, "Edits to ", make("code", {}, path), ` apply when you save it.${rows.length ? "" : " There have been none."}`);
  return card("Changes to the game's file", words, rows.length ? table(["When", "What"], rows) : null);
}

const examplesCard = (example) => card("Try a round", examples(example));
