// Small pieces of English.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const listing = (words) => new Intl.ListFormat("en-GB").format(words);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return count(Math.floor(seconds / size), unit);
}

export function playerRange({ min_seats, max_seats }) {
  return min_seats === max_seats ? count(min_seats, "player") : `${min_seats}–${max_seats} players`;
}

export const seatedNames = ({ players }) =>
  players.filter(({ left }) => !left).map(({ name }) => name);
