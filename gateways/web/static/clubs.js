// The club that this tab is in, and those whose codes this browser keeps.

import { app, toast } from "./app.js";
import { h } from "./dom.js";
import { ask } from "./link.js";
import { recall, remember } from "./storage.js";

/** Ends the heading of something that is the club's own. */
export const ofClub = () => app.club && h("span.of", "in ", h("bdi", app.club.name));

/** Each is `{name, code}`. A code cannot be looked up, so leaving a club does not forget it. */
export const knownClubs = () => recall("clubs", []);

export function forgetClub(code) {
  const others = knownClubs().filter((club) => club.code !== code);
  remember("clubs", others);
}

function settleIn(club) {
  app.club = club;
  remember("club", club);
  if (!club) return;
  forgetClub(club.code);
  remember("clubs", [club, ...knownClubs()]);
}

/** With "", leaves. */
export const enterClub = async (code) => settleIn(await ask("club", { code }));

/** A new connection is in no club. */
export async function returnToClub(send) {
  try {
    if (app.club) await send("club", { code: app.club.code });
  } catch (error) {
    if (error.code === "limit") toast(error.message);
    if (error.code !== "not_found") throw error;
    toast(`This server no longer has the club ${app.club.name}.`);
    settleIn(null);
  }
}
