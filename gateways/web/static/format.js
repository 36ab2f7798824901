// Formats lists, counts and durations in English.

/** @import { Game, Table } from "#types" */

/** @param {string} text */
export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string[]} words */
export const formatList = (words) => new Intl.ListFormat("en-GB").format(words);
/**
 * @param {number} number
 * @param {string} noun
 */
export const pluralize = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} seconds */
export function formatDuration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return pluralize(Math.floor(seconds / size), unit);
}

/** @param {Game} game */
export function playerRange({ min_seats, max_seats }) {
  return min_seats === max_seats
    ? pluralize(min_seats, "player")
    : `${min_seats}–${max_seats} players`;
}

/** @param {Table} table */
export const seatedNames = ({ players }) =>
  players.filter(({ left }) => !left).map(({ name }) => name);
