// The address holds all that the viewer has chosen, as `#GAME/PLAYER/ROUND?OPTIONS`, so that Back and a reload keep it.

const RANGE = ["days", "from", "to"]; // the options that follow the viewer from page to page

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // as typed, with a stray %
  }
}

export function here({ hash } = location) {
  const [path, ...query] = hash.slice(1).split("?");
  return { names: path.split("/").filter(Boolean).map(decoded), options: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export const picked = (options, names) => Object.fromEntries(names.map((name) => [name, options[name]]));

/** Without the options that are empty. */
export function queryOf(options) {
  const query = String(new URLSearchParams(Object.entries(options).filter(([, value]) => (value ?? "") !== "")));
  return query && `?${query}`;
}

export const linkTo = (names, options = {}) => `#${names.map(encodeURIComponent).join("/")}${queryOf({ ...picked(here().options, RANGE), ...options })}`;
export const linkInGame = (names, options) => linkTo([here().names[0], ...names], options);
export const linkWith = (changes) => linkTo(here().names, { ...here().options, ...changes });

/** Changes this page's options, as the viewer types, without adding a step to Back. */
export function choose(changes) {
  history.replaceState(null, "", linkWith({ ...changes, skip: null }));
  dispatchEvent(new Event("choice"));
}

const dayOf = (date) => new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** As the service takes it. "The last 7 days" moves on at midnight. */
export function chosenRange() {
  const [{ days, from, to }, first] = [here().options, new Date()];
  const offset = -first.getTimezoneOffset();
  if (!/^[1-9]\d{0,3}$/.test(days)) return { from, to, offset };
  first.setDate(first.getDate() - days + 1);
  return { from: dayOf(first), offset };
}
