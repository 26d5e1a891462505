// Shows what the address asks for, again every few seconds, and asks for the key when that is refused.

import { here, linkTo } from "./address.js";
import { CallError, hasKey, useKey } from "./api.js";
import { load } from "./pages/index.js";
import { showNotice } from "./parts/actions.js";
import { show } from "./screen.js";
import { showRange, showToolbar } from "./toolbar.js";

const PERIOD = 3000; // milliseconds
const [trouble, unlock, keyField] = ["trouble", "unlock", "key"].map((id) => document.getElementById(id));

let [latest, timer, shownAt] = [0, null, null];

function complain(words) {
  trouble.hidden = !words;
  if (trouble.textContent !== words) trouble.textContent = words;
}

function lock(why) {
  useKey("");
  show([]);
  showToolbar();
  showNotice("");
  complain(why);
  unlock.hidden = false;
  keyField.select();
}

async function refresh() {
  const turn = ++latest;
  clearTimeout(timer);
  try {
    const { parts, toolbar, isLoading } = await load();
    if (turn !== latest) return;
    [unlock.hidden, keyField.value, shownAt] = [true, "", location.hash];
    complain("");
    showToolbar(toolbar);
    show(parts);
    if (isLoading) return refresh();
  } catch (error) {
    if (turn !== latest) return;
    if (error.needsKey) return lock(!hasKey() ? "" : unlock.hidden ? "The admin key has changed." : "That is not the admin key.");
    if (shownAt !== location.hash) show([]); // it would pass for the page that was asked for
    if (!(error instanceof CallError)) reportError(error);
    complain(`${error.message} Trying again.`);
  }
  timer = setTimeout(() => document.hidden || refresh(), PERIOD);
}

unlock.onsubmit = (event) => {
  event.preventDefault();
  const key = keyField.value.trim();
  const [stray] = key.match(/[^ -~]/u) ?? [];
  if (stray) return lock(`That is not the admin key. No key has the character ${stray} (U+${stray.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}).`);
  useKey(key);
  refresh();
};

onhashchange = async ({ oldURL }) => {
  const pageOf = ({ names, options: { page, context } }) => linkTo(names, { page, context });
  showNotice("");
  showRange();
  await refresh();
  if (pageOf(here(new URL(oldURL))) !== pageOf(here())) scrollTo(0, 0);
};
addEventListener("choice", refresh);
document.onvisibilitychange = () => document.hidden || !unlock.hidden || refresh();
showRange();
refresh();
