// A tournament on the shared screen: its entrants, and then its bracket or its table.

import { h } from "../dom.js";
import { pluralize } from "../format.js";
import { gameOf, iconOf } from "../games.js";
import {
  bracket,
  entrantLabel,
  matchCard,
  matchesOf,
  matchNote,
  progress,
  roundName,
  standingsTable,
  verdict,
} from "../components/tournament-board.js";
import { fit } from "./fit.js";

/** @import { Room, Tournament } from "#types" */
/** @import { Scene } from "./scenes.js" */

const BRACKET_ROUNDS = 3; // more would not read from a sofa
const ROWS = 10; // of a table, at once
const GAMES = 5; // of a series, beside its totals
const MATCHES = 16; // of an early round, at once
const MATCHES_BESIDE = 5;

/**
 * One page of a list that is too long to show at once.
 * @template T
 * @param {T[]} items
 * @param {number} size
 * @param {number} page
 */
function paged(items, size, page) {
  const pages = Math.ceil(items.length / size);
  const even = Math.ceil(items.length / pages);
  return items.slice((page % pages) * even, (page % pages + 1) * even);
}

/**
 * @param {Tournament} tournament
 * @param {Tournament["matches"]} matches
 * @param {number} columns
 */
const cards = (tournament, matches, columns) =>
  h("ol.matches", { "--columns": columns }, matches.map((match) => matchCard(tournament, match)));

/**
 * @param {Tournament} tournament
 * @param {number} page
 */
function board(tournament, page) {
  const { entrants, format, round, rounds, standings } = tournament;
  if (tournament.status === "open") {
    const columns = Math.ceil(Math.sqrt(entrants.length / 2)) || 1;
    return h(
      "ul.entrants",
      { "--columns": columns },
      entrants.map((each) => h("li", entrantLabel(each))),
    );
  }
  if (format !== "knockout") {
    return standingsTable(tournament, { games: GAMES }, paged(standings, ROWS, page));
  }
  if (rounds - round < BRACKET_ROUNDS) {
    return bracket(tournament, {}, Math.max(1, rounds - BRACKET_ROUNDS + 1));
  }
  const played = matchesOf(tournament, round).filter((match) => !match.entrants.includes(null));
  return cards(tournament, paged(played, MATCHES, page), played.length > 4 ? 4 : 2);
}

/** @param {Tournament} tournament */
const label = (tournament) => [
  h("span.icon", { "aria-hidden": true }, iconOf(gameOf(tournament))),
  h("bdi", tournament.name),
];

/**
 * Adds how a tournament stands to the scene of its games. One table keeps its players beside it.
 * @param {Scene} scene
 * @param {Room} room
 * @param {Tournament} tournament
 * @param {number} page
 * @returns {Scene}
 */
export function duringRound(scene, { tables, playing }, tournament, page) {
  const own = tournament.matches.filter((match) => tables.some(({ code }) => code === match.table));
  const round = own[0]?.round ?? tournament.round;
  const timed = own.find(({ deadline }) => deadline);
  const rows = paged(tournament.standings, ROWS, page);
  const beside = tournament.format !== "knockout" &&
    h(".cup.beside", standingsTable(tournament, { isBrief: true }, rows));
  return {
    ...scene,
    label: label(tournament),
    aside: tables.length === 1 && playing ? scene.aside : beside,
    note: [roundName(tournament, round), timed && ` · ${matchNote({ ...timed, draws: 0 })}`],
  };
}

/**
 * @param {Tournament} tournament
 * @param {number} page Counts up, for the lists that take turns.
 * @returns {Scene}
 */
export function tournamentScene(tournament, page) {
  const { status, round, entrants } = tournament;
  const waiting = tournament.matches.find(({ starts_at }) => starts_at);
  const isInBreak = waiting && !tournament.matches.some(({ is_live }) => is_live);
  const matches = paged(matchesOf(tournament, round), MATCHES_BESIDE, page);
  let title = status === "over" ? verdict(tournament) : progress(tournament);
  if (isInBreak) title = `${roundName(tournament, round)} ${matchNote({ ...waiting, draws: 0 })}`;
  return {
    name: status === "over" ? "finished" : "tournament",
    label: label(tournament),
    title,
    body: fit(h(".cup", board(tournament, page)), 1.6),
    aside: tournament.format === "league" && status === "playing" &&
      h(".cup", cards(tournament, matches, 1)),
    caption: status === "open" && "Enter on your phone.",
    note: `${gameOf(tournament).title} · ${pluralize(entrants.length, "player")}`,
  };
}
