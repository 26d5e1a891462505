// Searching, sorting and paging a long list. Each choice is in the address.

import { choose, here, linkWith } from "../address.js";
import { make, note, table } from "../shared/elements.js";
import { exact } from "../words.js";
import { link } from "./basics.js";

export function searchBox(label) {
  const oninput = ({ target }) => choose({ search: target.value });
  return make("input", { id: "search", type: "search", placeholder: label, ariaLabel: label, maxLength: 200, value: here().options.search ?? "", oninput });
}

addEventListener("hashchange", () => {
  for (const box of document.querySelectorAll("#search")) box.value = here().options.search ?? "";
});

const firstOrder = (sort) => (sort === "name" ? "asc" : "desc");

/** A column is its label, and the name that it sorts by if it does. */
export function sortedTable(columns, rows, usualSort, endsInWords) {
  const { sort = usualSort, order = firstOrder(sort) } = here().options;
  const header = ([label, by]) => {
    if (!by) return label;
    const next = by !== sort ? firstOrder(by) : order === "asc" ? "desc" : "asc";
    return link(`sort ${by}`, linkWith({ sort: by, order: next, skip: null }), label);
  };
  const made = table(columns.map(header), rows, endsInWords);
  const sorted = made.querySelectorAll("th")[columns.findIndex(([, by]) => by === sort)];
  sorted?.setAttribute("aria-sort", order === "asc" ? "ascending" : "descending");
  return made;
}

export function paging({ total, next }, count, size) {
  const skip = Number(here().options.skip ?? 0);
  const step = (label, to) => make("a", { id: label, className: "quiet", href: linkWith({ skip: to || null }) }, label);
  const words = count ? `${exact(skip + 1)} to ${exact(skip + count)} of ${exact(total)}` : "None matches.";
  return make("div", { className: "row" }, note(words), skip ? step("Previous", Math.max(skip - size, 0)) : null, next ? step("Next", next) : null);
}
