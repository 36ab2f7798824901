// Formats names, lists, counts and durations in English.

import { app } from "./app.js";

/** @import { Game, Player, Table } from "#types" */

const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
// By how many bots a game has. It lists them weakest first.
const BOT_LEVELS = [
  ["Easy", "Hard"],
  ["Easy", "Medium", "Hard"],
  ["Beginner", "Easy", "Medium", "Hard"],
  ["Beginner", "Easy", "Medium", "Hard", "Expert"],
  ["Beginner", "Easy", "Medium", "Hard", "Expert", "Master"],
];

/** @param {string} text */
export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string[]} words */
export const formatList = (words) => new Intl.ListFormat("en-GB").format(words.map(isolate));
/**
 * @param {number} number
 * @param {string} noun
 */
export const pluralize = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/**
 * The name of a deck or a level as it is shown: `my:office-party` is "Office party".
 * @param {string} name
 */
export const contentLabel = (name) =>
  capitalize(name.replace(/^my:|-[0-9a-f]{16}$/g, "").replaceAll("-", " "));

/**
 * An option that names decks or a level, as it is shown.
 * @param {string} option
 */
export function contentLabels(option) {
  const labels = option.split(",").map((name) => isolate(contentLabel(name.trim())));
  return labels.length > 4
    ? `${labels.slice(0, 3).join(", ")} and ${labels.length - 3} more`
    : labels.join(", ");
}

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

/**
 * Keeps a right-to-left name from reordering the sentence around it, as `<bdi>` does.
 * @param {string} name
 */
export const isolate = (name) =>
  RIGHT_TO_LEFT.test(name) && !name.startsWith("\u2068") ? `\u2068${name}\u2069` : name;

/**
 * How strong a bot is, in a word.
 * @param {Partial<Game> | undefined} game
 * @param {string} strategy
 */
export function botLabel(game, strategy) {
  const levels = BOT_LEVELS.find(({ length }) => length === game?.bots?.length);
  return levels?.[game.bots.indexOf(strategy)] ?? capitalize(strategy);
}

/**
 * The bot to offer first: the middle one, which is good and can be beaten.
 * @param {{bots?: string[]}} game
 */
export const usualBot = ({ bots = [] }) => bots[Math.floor((bots.length - 1) / 2)];

/**
 * A player's name as it is shown. Requests take `player.name`.
 * @param {Pick<Player, "name" | "bot">} player
 * @param {Pick<Table, "game">} table
 */
export function displayName({ name, bot }, { game }) {
  const [, strategy, number] = /^(.+)-bot(\d*)$/.exec(name) ?? [];
  if (!bot || strategy !== bot) return isolate(name);
  return `${botLabel(app.games.get(game), bot)} bot ${number}`.trim();
}

/**
 * Rewrites the players' names in one of the server's sentences as they are shown.
 * @param {string} text
 * @param {Table} table
 */
export function withDisplayNames(text, table) {
  const shown = new Map(table.players.map((each) => [each.name, displayName(each, table)]));
  const names = [...shown.keys()].filter((name) => shown.get(name) !== name);
  if (!names.length) return text;
  const choices = names
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`(?<!\\p{L})(?:${choices.join("|")})(?!\\p{L})`, "gu");
  return text.replace(pattern, (name) => shown.get(name));
}

/** @param {Table} table */
export const seatedNames = (table) =>
  table.players.filter(({ left }) => !left).map((player) => displayName(player, table));

/**
 * How a table stands, for a list of tables.
 * @param {Table} table
 */
export function tableState(table) {
  if (table.status === "waiting") {
    return `${seatedNames(table).length} of ${table.options.seats} seated`;
  }
  return table.paused ? "paused" : table.status;
}

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {number} seconds Since 1970. */
export const formatDay = (seconds) => DAY.format(seconds * 1000);

/** @param {Table} table */
export const countsFor = ({ friendly, club }) =>
  friendly
    ? "A friendly game, which counts for no standings."
    : `It counts for the standings of ${club ? isolate(club) : "this server"}.`;
