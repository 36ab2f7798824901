// A club's tournaments, on its screen.

import { app, navigate, redraw, tryRequest } from "../app.js";
import { h } from "../dom.js";
import { request } from "../socket.js";
import { tournamentList } from "./tournament-panel.js";

/** @import { Reply } from "#types" */

/** @type {Reply<"club_tournaments"> & { club: string } | null} */
let listed = null;

export async function loadClubTournaments() {
  const club = app.me && app.club?.code;
  const reply = club && await request("club_tournaments").catch(/** @returns {null} */ () => null);
  listed = reply ? { ...reply, club } : null;
  redraw();
}

/** A tournament is made in the club's room. */
async function organise() {
  if (await tryRequest("room_new", { of_club: true })) navigate("organise/later");
}

export function clubTournaments() {
  if (!listed || listed.club !== app.club.code) return null;
  const isAdmin = app.me?.clubs.some(({ code, admin }) => admin && code === listed.club);
  return (isAdmin || listed.tournaments.length > 0) && h(
    "section.panel.stack",
    { key: "tournaments" },
    h("h2", "Tournaments"),
    listed.tournaments.length > 0 && tournamentList(listed.room, listed.tournaments),
    isAdmin && h("button", { onclick: organise }, "New tournament"),
  );
}
