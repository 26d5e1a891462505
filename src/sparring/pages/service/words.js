// Figures and dates, as people read them.

import { make } from "./shared/elements.js";

const NONE = "–";

export const percent = (share) => (share === null ? NONE : `${Math.round(100 * share)}%`);
export const decimal = (value) => (value === null ? NONE : value.toFixed(2));
export const exact = (value) => value.toLocaleString("en", { maximumSignificantDigits: 15 });
export const counted = (count, noun) => `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;
export const sentences = (...all) => all.filter(Boolean).join(" ");

/** To so many significant digits, but never rounding a whole number. Text stays as it is. */
export function amount(value, digits = 3) {
  if (typeof value !== "number") return value ?? NONE;
  return value.toLocaleString("en", { maximumSignificantDigits: Math.max(digits, Math.abs(value).toFixed().length) });
}

export const setting = (value) => amount(value, 4);
export const median = (one) => `${one.at_least ? "at least " : ""}${amount(one.median)}`;

/** A day with no time is the viewer's own. */
export const dateOf = (when) => new Date(/^\d{4}-\d\d-\d\d$/.test(when) ? `${when}T00:00` : when);

const dayFormat = (date) => ({ month: "short", day: "numeric", year: date.getFullYear() === new Date().getFullYear() ? undefined : "numeric" });
const momentFormat = (date) => ({ ...dayFormat(date), hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export const day = (when, more) => dateOf(when).toLocaleDateString("en", { ...dayFormat(dateOf(when)), ...more });
export const moment = (when) => (when === null ? NONE : dateOf(when).toLocaleString("en", momentFormat(dateOf(when))));
export const period = (from, to) => new Intl.DateTimeFormat("en", momentFormat(dateOf(from))).formatRange(dateOf(from), dateOf(to));

/** The service puts names between backticks. */
export const withNames = (sentence) => sentence.split(/`([^`]+)`/).map((words, index) => (index % 2 ? make("code", {}, words) : words));
