// Enters and leaves clubs, and saves their codes in this browser.

import { app, toast } from "./app.js";
import { h } from "./dom.js";
import { request } from "./socket.js";
import { loadItem, saveItem } from "./storage.js";

/** @import { Club, Send } from "#types" */

/** The words "in CLUB", for the end of a heading. */
export const clubSuffix = () => app.club && h("span.of", "in ", h("bdi", app.club.name));

/**
 * The clubs saved in this browser. A code cannot be looked up, so leaving a club keeps it.
 * @returns {Club[]}
 */
export const knownClubs = () => loadItem("clubs", []);

/** @param {string} code */
export function forgetClub(code) {
  const others = knownClubs().filter((club) => club.code !== code);
  saveItem("clubs", others);
}

/** @param {Club | null} club */
function setClub(club) {
  app.club = club;
  saveItem("club", club);
  if (!club) return;
  forgetClub(club.code);
  saveItem("clubs", [club, ...knownClubs()]);
}

/**
 * Enters the club with this code, or with "" leaves the current one.
 * @param {string} code
 */
export const enterClub = async (code) => setClub(await request("club", { code }));

/**
 * Enters the saved club again, since a new connection starts in none.
 * @param {Send} send
 */
export async function rejoinClub(send) {
  try {
    if (app.club) await send("club", { code: app.club.code });
  } catch (error) {
    if (error.code === "limit") toast(error.message);
    if (error.code !== "not_found") throw error;
    toast(`This server no longer has the club ${app.club.name}.`);
    setClub(null);
  }
}
