// Follows one tournament at a time, for a phone's screens and for the shared screen.

import { app, redraw } from "./app.js";
import { displayName } from "./format.js";
import { on, request } from "./socket.js";

/** @import { Tournament } from "#types" */

const RETRY_MS = 2000;

/** @typedef {{ code: string, number: number, tournament?: Tournament, problem?: string }} Feed */

/** @type {Feed | null} */
let followed = null;
/** @type {"no" | "asking" | "yes"} */
let isFollowing = "no"; // on this connection
/** @type {Map<string, string>} */
const pathsByTable = new Map();

/**
 * The path of a tournament's screen.
 * @param {string} code Its room's.
 * @param {number} number
 */
export const tournamentPath = (code, number) => `tournament/${code}-${number}`;

/**
 * Follows a tournament in place of any other, and returns what is known of it so far.
 * @param {string} code Its room's.
 * @param {number} number
 */
export function followTournament(code, number) {
  if (followed?.code !== code || followed.number !== number) {
    [followed, isFollowing] = [{ code, number }, "no"];
  }
  if (isFollowing === "no" && app.connection === "up") ask(followed);
  return followed;
}

/** Stops following, and forgets any refusal. */
export function unfollowTournament() {
  if (isFollowing !== "no") request("tournament_unfollow").catch(() => {}); // or the line is down
  [followed, isFollowing] = [null, "no"];
}

/**
 * The path of a table's tournament, if this tab has looked at that.
 * @param {string} table
 */
export const tournamentPathOf = (table) => pathsByTable.get(table);

/**
 * @param {Feed} to
 * @param {Tournament} tournament
 */
function accept(to, tournament) {
  const entrants = tournament.entrants.map((each) => ({
    ...each,
    name: displayName(each, tournament),
  }));
  to.tournament = { ...tournament, entrants };
  for (const { table, is_live } of tournament.matches) {
    if (is_live) pathsByTable.set(table, tournamentPath(to.code, to.number));
  }
}

/**
 * @param {Feed} asked
 * @returns {Promise<void>}
 */
async function ask(asked) {
  isFollowing = "asking";
  try {
    const { code, number } = asked;
    accept(asked, await request("tournament_follow", { code, tournament: number }));
    asked.problem = "";
  } catch (error) {
    if (error.code === "offline") return;
    if (error.code === "retry") {
      return void setTimeout(() => asked === followed && ask(asked), RETRY_MS);
    }
    asked.problem = error.message;
  }
  if (asked === followed) isFollowing = "yes";
  redraw();
}

on("tournament", ({ tournament, message }) => {
  if (isFollowing !== "yes") return; // it is about the one before
  if (tournament) accept(followed, tournament);
  else followed.problem = message;
  redraw();
});
on("dropped", () => (isFollowing = "no"));

setInterval(() => {
  const matches = followed?.tournament?.matches ?? [];
  if (matches.some(({ starts_at, deadline }) => starts_at || deadline)) redraw();
}, 1000);
