// A tournament as everyone sees it: its table, bracket or running totals, and its matches.
// It makes no requests, so that a phone and the shared screen can both show it.

import { h } from "../dom.js";
import { formatDuration, formatList } from "../format.js";
import { avatar } from "./avatar.js";

/** @import { Child, Entrant, Fixture, Tournament, TournamentSummary } from "#types" */

/**
 * @typedef {object} BoardOptions
 * @property {number} [me] The number of the entrant who is looking.
 * @property {(match: Fixture) => Child} [actions] Buttons for a match.
 * @property {number} [games] How many of a series' last games are beside its totals.
 * @property {boolean} [isBrief] Whether a table has only its last column.
 */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/**
 * @param {TournamentSummary} tournament
 * @param {number} round
 */
export function roundName({ format, rounds }, round) {
  const name = format === "knockout" && LAST_ROUNDS[rounds - round];
  return name || `${format === "series" ? "Game" : "Round"} ${round}`;
}

/** @param {TournamentSummary} tournament */
export function progress(tournament) {
  const { status, format, round, rounds } = tournament;
  const playing = roundName(tournament, round) + (format === "knockout" ? "" : ` of ${rounds}`);
  return { open: "Open for entries", playing, over: "Finished", cancelled: "Cancelled" }[status];
}

/**
 * @param {Tournament} tournament
 * @param {number} number
 */
export const entrantOf = ({ entrants }, number) => entrants.find((each) => each.number === number);

/** @param {Tournament} tournament */
export function verdict(tournament) {
  const names = tournament.winners.map((number) => entrantOf(tournament, number).name);
  if (!names.length) return "Nobody wins";
  return `🏆 ${formatList(names)} ${names.length > 1 ? "share first place" : "wins"}`;
}

/** @param {Entrant} entrant */
export function entrantLabel({ name, colour, emoji, bot, withdrawn }) {
  return h(
    "span.entrant",
    { class: { withdrawn }, title: withdrawn && `${name} has withdrawn` },
    avatar({ colour, emoji: bot ? "🤖" : emoji }),
    h("bdi", name),
    withdrawn && h("span.unseen", " (withdrawn)"),
  );
}

/**
 * Says how a match stands, unless its sides already show it.
 * @param {Fixture} match
 */
export function matchNote({ outcome, is_live, draws, starts_at, deadline }) {
  /** @param {number} time */
  const until = (time) => formatDuration(Math.max(0, Math.ceil(time - Date.now() / 1000)));
  if (outcome) {
    const isDraw = !outcome.winners.length && !outcome.forfeit;
    const why = (outcome.forfeit || outcome.corrected) && outcome.reason;
    return [isDraw && "a draw", why].filter(Boolean).join(": ");
  }
  return [
    draws && `game ${draws + 1}`,
    is_live && (deadline ? `${until(deadline)} left` : "playing"),
    starts_at && (starts_at > Date.now() / 1000 ? `in ${until(starts_at)}` : "soon"),
  ].filter(Boolean).join(", ");
}

/**
 * @param {Tournament} tournament
 * @param {Fixture} match
 * @param {BoardOptions} options
 */
export function matchCard(tournament, match, { me, actions } = {}) {
  const { entrants, outcome } = match;
  const known = entrants.filter((number) => number !== null);
  /** @param {number | null} number */
  function side(number) {
    if (number === null) return h(".side.vacant", outcome ? "–" : "…");
    const won = outcome?.winners.includes(number);
    const lost = outcome && !won && (outcome.forfeit || outcome.winners.length > 0);
    return h(
      ".side",
      { class: { won, lost, me: number === me } },
      entrantLabel(entrantOf(tournament, number)),
      h(
        "span.score",
        outcome?.scores[known.indexOf(number)],
        won && h("b", { title: "won" }, " ✓"),
      ),
    );
  }
  return h(
    "li.match",
    { key: match.number, class: { live: match.is_live, due: match.starts_at } },
    entrants.map(side),
    h("footer", h("span.state", matchNote(match)), actions?.(match)),
  );
}

/**
 * The table of a league, or the running totals of a series.
 * @param {Tournament} tournament
 * @param {BoardOptions} options
 */
export function standingsTable(
  tournament,
  { me, isBrief, games = 1 } = {},
  rows = tournament.standings,
) {
  /** @typedef {[title: string, meaning: string, cell: (row: typeof rows[number]) => Child]} Column */
  const scored = tournament.matches.filter(({ outcome }) => outcome?.scores.length);
  /** @type {Column[]} */
  const columns = tournament.format === "league"
    ? [
      ["P", "Played", (row) => row.played],
      ["W", "Won", (row) => row.won],
      ["D", "Drawn", (row) => row.drawn],
      ["L", "Lost", (row) => row.lost],
      scored.length > 0 && ["+/−", "Score difference", (row) => row.difference],
      ["Pts", "Points", (row) => row.points],
    ]
    : [
      ...scored.slice(-games).map(/** @returns {Column} */ ({ round, entrants, outcome }) => [
        `G${round}`,
        `Game ${round}`,
        (row) => outcome.scores[entrants.indexOf(row.entrant)] ?? "–",
      ]),
      ["Won", "Games won", (row) => row.won],
      scored.length > 0 && ["Total", "Total score", (row) => row.points],
    ];
  const shown = columns.filter(Boolean).slice(isBrief ? -1 : 0);
  const hasBegun = tournament.standings.some(({ played }) => played);
  return h(
    "table.placings",
    h(
      "thead",
      h(
        "tr",
        h("th", { scope: "col", colspan: 2 }, "Player"),
        shown.map(([title, meaning]) =>
          h("th", { scope: "col" }, h("abbr", { title: meaning }, title))
        ),
      ),
    ),
    h(
      "tbody",
      rows.map((row) =>
        h(
          "tr",
          {
            key: row.entrant,
            class: { me: row.entrant === me, first: hasBegun && row.place === 1 },
          },
          h("td.place", hasBegun ? row.place : "–"),
          h("th", { scope: "row" }, entrantLabel(entrantOf(tournament, row.entrant))),
          shown.map(([, , cell]) => h("td", cell(row))),
        )
      ),
    ),
  );
}

/**
 * @param {Tournament} tournament
 * @param {number} round
 */
export const matchesOf = ({ matches }, round) => matches.filter((each) => each.round === round);

/** @param {HTMLElement} box */
function showCurrentRound(box) {
  box.scrollLeft = /** @type {HTMLElement} */ (box.querySelector(".current"))?.offsetLeft ?? 0;
}

/**
 * A knockout's rounds side by side, from the round `first` to the final.
 * @param {Tournament} tournament
 * @param {BoardOptions} options
 */
export function bracket(tournament, options = {}, first = 1) {
  const rounds = Array.from({ length: tournament.rounds - first + 1 }, (_, at) => first + at);
  return h(
    ".bracket",
    { tabindex: 0, role: "group", "aria-label": "Bracket", mounted: showCurrentRound },
    rounds.map((round) =>
      h(
        "section",
        { key: round, class: { current: round === tournament.round } },
        h("h3", roundName(tournament, round)),
        h(
          ".slots",
          matchesOf(tournament, round).map((match) =>
            h("ol.slot", matchCard(tournament, match, options))
          ),
        ),
      )
    ),
  );
}
