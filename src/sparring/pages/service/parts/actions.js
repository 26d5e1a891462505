// Buttons that call the service. One that fails says so until the viewer moves on, and is never repeated unasked.

import { chosenRange } from "../address.js";
import { getFile } from "../api.js";
import { button, make, save } from "../shared/elements.js";

export const showNotice = (words) => (document.getElementById("notice").textContent = words);

export function action(label, failure, act) {
  const made = button(label, label, async () => {
    if (made.ariaBusy) return;
    made.ariaBusy = true;
    showNotice("");
    await act().catch((error) => showNotice(`${failure} ${error.message} Press ${label} to try again.`));
    made.ariaBusy = null;
  });
  return made;
}

export const download = (label, file, names, options) => action(label, "Nothing was downloaded.", async () => save(await getFile(names, options), file));

export function downloads(game) {
  const range = chosenRange();
  const label = range.from || range.to ? "Download these days' rounds" : "Download all rounds";
  return make("div", { className: "row" }, download(label, "rounds.csv", [game, "export"], range), download("Download the ladder", "ladder.json", [game, "ladder"]));
}
