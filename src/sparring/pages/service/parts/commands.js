// Text to copy.

import { button, make } from "../shared/elements.js";

export function copyable(name, text) {
  const shown = make("pre", { className: "output" }, text);
  const copy = button(`copy ${name}`, "Copy", async () => {
    getSelection().selectAllChildren(shown);
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected"; // a page that came over plain HTTP may not use the clipboard
    }
  });
  copy.onblur = () => (copy.textContent = "Copy");
  return make("div", { className: "command" }, shown, copy);
}

/** One of them is open at a time. */
export function examples(byLanguage) {
  const example = ([language, text], index) => make("details", { name: "example", open: index === 0 }, make("summary", {}, language), copyable(language, text.trimEnd()));
  return Object.entries(byLanguage).map(example);
}
