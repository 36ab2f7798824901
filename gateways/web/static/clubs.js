// Enters and leaves clubs. A player's are kept by the server, and anyone else's by this browser.

import { app, redraw, toast } from "./app.js";
import { h } from "./dom.js";
import { request } from "./socket.js";
import { loadItem, saveItem } from "./storage.js";

/** @import { Club, Send } from "#types" */
/** @import { RequestError } from "./socket.js" */

/** The words "in CLUB", for the end of a heading. */
export const clubSuffix = () => app.club && h("span.of", "in ", h("bdi", app.club.name));

/** @returns {Club[]} */
const savedClubs = () => loadItem("clubs", []);

/** @returns {Club[]} */
export const knownClubs = () => app.me?.clubs ?? savedClubs();

export const isClubAdmin = () =>
  Boolean(app.me?.clubs.some(({ code, admin }) => admin && code === app.club?.code));

/** @param {string} code */
export function forgetClub(code) {
  saveItem("clubs", savedClubs().filter((club) => club.code !== code));
}

/** @param {Club | null} club */
export function setClub(club) {
  app.club = club;
  saveItem("club", club);
  redraw();
  if (!club || app.me) return;
  forgetClub(club.code);
  saveItem("clubs", [club, ...savedClubs()]);
}

/**
 * Enters the club with this code, as a member if there is a player. With "", goes to no club.
 * @param {string} code
 */
export async function enterClub(code) {
  const club = await request("club", { code });
  if (club && app.me) await request("join_club");
  saveItem("hasChosenClub", true);
  setClub(club);
}

/**
 * Makes the player a member of the clubs that this browser has saved. Returns whether it had any.
 * @param {Send} send
 */
export async function adoptClubs(send) {
  const saved = savedClubs().reverse();
  for (const { code } of saved) {
    try {
      await send("club", { code });
      await send("join_club");
    } catch (error) {
      if (!["not_found", "forbidden"].includes(error.code)) continue; // and try at the next visit
    }
    forgetClub(code);
  }
  if (saved.length) await send("club", { code: app.club?.code ?? "" }).catch(onRefusal);
  return saved.length > 0;
}

/**
 * Enters the saved club, since a connection starts in none. A new device enters the newest.
 * @param {Send} send
 */
export async function rejoinClub(send) {
  const code = app.club?.code ?? (loadItem("hasChosenClub", false) ? "" : app.me?.clubs[0]?.code);
  if (!code) return;
  await send("club", { code }).then(setClub, onRefusal);
  await followClub(send);
}

/** Takes up the current club's new name or code, or leaves it if the player has been removed. */
export async function followClub(send = request) {
  const { club, me } = app;
  if (!club || !me) return;
  if (me.clubs.some(({ name, code }) => name === club.name && code === club.code)) return;
  const details = await send("members").catch(onRefusal);
  if (details && details.members.some(({ player }) => player.id === me.id)) {
    return setClub({ name: details.name, code: details.code });
  }
  if (details) toast(`You are no longer a member of ${club.name}.`);
  setClub(null);
  await send("club", { code: "" });
}

/** @param {RequestError} error */
function onRefusal(error) {
  if (error.code === "limit") toast(error.message);
  if (!["not_found", "forbidden"].includes(error.code)) throw error;
  toast(`You are no longer in ${app.club?.name ?? "the club"}. ${error.message}`);
  setClub(null);
}
