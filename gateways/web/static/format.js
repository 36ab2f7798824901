// Formats lists, counts and durations in English.

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const formatList = (words) => new Intl.ListFormat("en-GB").format(words);
export const pluralize = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function formatDuration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return pluralize(Math.floor(seconds / size), unit);
}

export function playerRange({ min_seats, max_seats }) {
  return min_seats === max_seats
    ? pluralize(min_seats, "player")
    : `${min_seats}–${max_seats} players`;
}

export const seatedNames = ({ players }) =>
  players.filter(({ left }) => !left).map(({ name }) => name);
