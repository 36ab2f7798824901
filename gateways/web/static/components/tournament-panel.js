// Tournaments on other screens: what is next in one, and a list of them.

import { h } from "../dom.js";
import { formatList } from "../format.js";
import { gameOf, iconOf } from "../games.js";
import { room } from "../room-session.js";
import { followTournament, tournamentPath } from "../tournament-feed.js";
import { entrantOf, matchNote, progress, roundName, verdict } from "./tournament-board.js";
import { entries, management, myEntry } from "./tournament-controls.js";

/** @import { Tournament, TournamentSummary } from "#types" */

/**
 * Says what the player has to do or to wait for, with the way to their table.
 * @param {Tournament} tournament
 */
export function myNext(tournament) {
  /** @param {string} text */
  const say = (text) => h("p.my-next", { role: "status" }, h("bdi", text));
  if (tournament.status === "over") return say(verdict(tournament));
  if (tournament.status === "cancelled") return say("It was cancelled.");
  const mine = myEntry(tournament);
  if (!mine) return null;
  if (mine.withdrawn) return say("You have withdrawn.");
  const toCome = tournament.matches.filter(({ outcome }) => !outcome);
  const match = toCome.find(({ entrants }) => entrants.includes(mine.number));
  if (!match) {
    const isOut = tournament.format === "knockout";
    return say(isOut ? "You are out." : "You have played all your games.");
  }
  const others = match.entrants.filter((number) => number !== null && number !== mine.number);
  const names = formatList(others.map((number) => entrantOf(tournament, number).name));
  const against = tournament.format !== "series" && names ? ` against ${names}` : "";
  const title = `${roundName(tournament, match.round)}${against}`;
  if (match.is_live) {
    return [
      say(title),
      h("a.button.primary.big", { href: `#/table/${match.table}` }, "Go to your game"),
    ];
  }
  const when = match.starts_at ? matchNote({ ...match, draws: 0 }) : "after this round";
  const start = match.draws ? "That was a draw, so you play again" : "It starts";
  return [say(`Next: ${title}`), h("p.note", `${start} ${when}.`)];
}

/**
 * The tournament that a room is playing, in place of the host's choice of a game.
 * @param {string} code The room's.
 * @param {number} number
 */
export function tournamentPanel(code, number) {
  const { tournament } = followTournament(code, number);
  if (!tournament) return null;
  const href = `#/${tournamentPath(code, number)}`;
  const board = tournament.format === "knockout" ? "bracket" : "table";
  return h(
    ".tournament-panel.stack",
    { key: `tournament ${tournament.status}` },
    h("h2", h("bdi", tournament.name), h("span.of", progress(tournament))),
    tournament.status === "open"
      ? [entries({ code, tournament }), management({ code, tournament })]
      : [myNext(tournament), h("a.button", { href }, `See the ${board}`)],
  );
}

/**
 * Names the round that a table's game is in, with the time that is left of it.
 * @param {import("../table-session.js").TableSession} session
 */
export function matchLabel({ code, isInRoom, update: { table } }) {
  const { tournament } = isInRoom && room.tournament
    ? followTournament(room.code, room.tournament)
    : {};
  const match = tournament?.matches.find((each) => each.table === code && each.deadline);
  return h("p.match-label.note", h("bdi", table.tournament), match && ` · ${matchNote(match)}`);
}

/**
 * @param {string} code Their room's.
 * @param {TournamentSummary[]} tournaments
 */
export function tournamentList(code, tournaments) {
  /** @param {TournamentSummary} tournament */
  const row = (tournament) =>
    h(
      "li",
      { key: tournament.number },
      h("span.icon", { "aria-hidden": true }, iconOf(gameOf(tournament))),
      h(".what", h("strong", h("bdi", tournament.name)), h("p.note", progress(tournament))),
      h("a.button.small", {
        href: `#/${tournamentPath(code, tournament.number)}`,
        "aria-label": `Open ${tournament.name}`,
      }, "Open"),
    );
  return h("ul.rows", { "aria-label": "Tournaments" }, tournaments.map(row));
}
