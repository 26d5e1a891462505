// A page is a list of parts. A refresh redraws only those whose figures have changed, and leaves the viewer where they were.

const main = document.querySelector("main");

let drawn = new Map();

/** What `draw(...figures)` gives: an element, or null. */
export const part = (draw, ...figures) => ({ key: JSON.stringify([draw.name, location.hash, figures]), draw: () => draw(...figures) });

/** A part that is typed in, and so outlasts changes to the address. */
export const control = (draw, ...settings) => ({ key: JSON.stringify([draw.name, settings]), draw: () => draw(...settings) });

export function show(parts) {
  const focused = document.activeElement;
  const scrolled = [...main.querySelectorAll(".scroll")].map((one) => [one.scrollLeft, one.scrollTop]);
  drawn = new Map(parts.filter(Boolean).map(({ key, draw }) => [key, drawn.get(key) ?? draw()]));
  const elements = [...drawn.values()].filter(Boolean);
  // An element that is moved loses focus, so those that stay are not touched.
  for (const old of [...main.children]) if (!elements.includes(old)) old.remove();
  elements.forEach((element, index) => main.children[index] === element || main.insertBefore(element, main.children[index] ?? null));
  main.querySelectorAll(".scroll").forEach((one, index) => one.scrollTo(...(scrolled[index] ?? [0, 0])));
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
}
