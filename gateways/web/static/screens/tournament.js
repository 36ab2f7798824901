// A tournament's screen, at `#/tournament/ROOM-NUMBER`. Looking at it does not enter its room.

import { app } from "../app.js";
import { h } from "../dom.js";
import { capitalize } from "../format.js";
import { gameOf } from "../games.js";
import { room } from "../room-session.js";
import { session } from "../table-session.js";
import { followTournament, unfollowTournament } from "../tournament-feed.js";
import {
  bracket,
  matchCard,
  matchesOf,
  progress,
  roundName,
  standingsTable,
} from "../components/tournament-board.js";
import {
  entries,
  isOrganiser,
  management,
  myEntry,
  showCorrection,
  showRules,
} from "../components/tournament-controls.js";
import { myNext } from "../components/tournament-panel.js";

/** @import { Fixture, Screen, Tournament } from "#types" */
/** @import { BoardOptions } from "../components/tournament-board.js" */

/** @param {string} argument */
function follow(argument) {
  const [code, number] = argument.split("-");
  return followTournament(code, Number(number) || 0);
}

/**
 * @param {string} code
 * @param {Tournament} tournament
 * @returns {BoardOptions}
 */
function boardOptions(code, tournament) {
  const me = myEntry(tournament)?.number;
  const isSeated = Boolean(session?.token) && session.update.table.status !== "over";
  /** @param {Fixture} match */
  function actions(match) {
    const isKnown = match.entrants.length > 1 && !match.entrants.includes(null);
    const mayWatch = match.is_live && !isSeated && !match.entrants.includes(me);
    const onclick = () => showCorrection({ code, tournament }, match);
    return [
      mayWatch && h("a.button.small", { href: `#/watch/${match.table}` }, "Watch"),
      isKnown && isOrganiser(tournament) && tournament.status !== "cancelled" &&
      h("button.small", { onclick, "aria-label": `Edit match ${match.number}` }, "Edit"),
    ];
  }
  return { me, actions };
}

/**
 * @param {Tournament} tournament
 * @param {BoardOptions} options
 * @param {number} round
 */
const roundList = (tournament, options, round) => [
  h("h3", roundName(tournament, round)),
  h(
    "ol.matches",
    matchesOf(tournament, round).map((match) => matchCard(tournament, match, options)),
  ),
];

/**
 * The rounds that are known and pass a test, folded away.
 * @param {Tournament} tournament
 * @param {BoardOptions} options
 * @param {(round: number) => boolean} isWanted
 */
function otherRounds(tournament, options, isWanted) {
  const known = tournament.matches.filter(({ entrants }) => entrants.length);
  const rounds = [...new Set(known.map(({ round }) => round))].filter(isWanted);
  return rounds.length > 0 && h(
    "details",
    h("summary", tournament.format === "series" ? "The other games" : "The other rounds"),
    h(".stack", rounds.map((round) => roundList(tournament, options, round))),
  );
}

/**
 * The bracket from the present round on; or the table, and the present round's matches.
 * @param {Tournament} tournament
 * @param {BoardOptions} options
 */
function board(tournament, options) {
  const { format, round, rounds } = tournament;
  if (format === "knockout") {
    const first = Math.max(1, Math.min(round, rounds - 1));
    const earlier = otherRounds(tournament, options, (each) => each < first);
    return h("section.panel.stack", bracket(tournament, options, first), earlier);
  }
  const others = otherRounds(tournament, options, (each) => each !== round);
  return [
    h("section.panel", standingsTable(tournament, options)),
    h("section.panel.stack", roundList(tournament, options, round), others),
  ];
}

/**
 * @param {string} code
 * @param {Tournament} tournament
 */
function body(code, tournament) {
  const options = boardOptions(code, tournament);
  const next = myNext(tournament);
  /** @param {string} sheet */
  const download = (sheet) =>
    h("a.button", {
      href: `/api/rooms/${code}/tournaments/${tournament.number}/${sheet}.csv`,
      download: "",
    }, `${capitalize(sheet)} as CSV`);
  const hasBegun = tournament.matches.length > 0;
  return [
    tournament.problem &&
    h("p.panel.error", { role: "alert" }, `Its next games cannot start. ${tournament.problem}`),
    tournament.status === "open"
      ? h("section.tournament-panel.panel.stack", entries({ code, tournament }))
      : next && h("section.tournament-panel.panel.stack", next),
    hasBegun && board(tournament, options),
    h(".pair", management({ code, tournament })),
    h(
      ".pair",
      hasBegun && ["standings", "matches"].map(download),
      h(
        "a.button.wide",
        { href: `/tv/${code}?tournament=${tournament.number}`, target: "_blank" },
        "Show on a TV",
      ),
    ),
  ];
}

/** @type {Screen} */
export const tournamentScreen = {
  allowsAnonymous: true,
  keepsTable: true,
  title: (argument) => follow(argument).tournament?.name,
  close: unfollowTournament,

  draw(argument) {
    const { code, tournament, problem } = follow(argument);
    const back = room?.code === code ? `room/${code}` : app.club ? "club" : "home";
    return h(
      ".tournament.room.stack",
      h(
        ".table-bar",
        h("a.button.small", { href: `#/${back}`, "aria-label": "Back" }, "‹"),
        h("h1", h("bdi", tournament?.name ?? "Tournament")),
        tournament && h("button.small", { onclick: () => showRules(tournament) }, "Rules"),
      ),
      problem ? h("p.panel.error", { role: "alert" }, problem) : tournament && [
        h(
          "p.note",
          `${gameOf(tournament).title} · ${capitalize(tournament.format)} · ${
            progress(tournament)
          }`,
        ),
        body(code, tournament),
      ],
    );
  },
};
