// Lookups by a game's own keys, which may be any text.

export const own = (object, name) => (Object.hasOwn(object, name) ? object[name] : undefined);
export const sortedKeys = (object) => Object.keys(object).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
const sortKey = (name) => name.replace(/[\ud800-\udfff]/g, "\uffff$&"); // by code point, as the other clients sort

/** Makes this a Map's latest entry, and drops the earliest if there are too many. Gives the value. */
export function keepLatest(map, key, value, most) {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value);
  return value;
}
