// What a room adds to each of its tables: its chat, who is watching, and what comes after the game.

import { app, tryRequest } from "../app.js";
import { h } from "../dom.js";
import { pluralize } from "../format.js";
import { isRoomsTable, myself, room } from "../room-session.js";
import { chat, chatForm } from "./chat.js";
import { someNames, watchersOf } from "./evening.js";
import { whatsNext } from "./room-next.js";
import { tournamentPanel } from "./tournament-panel.js";

/** @import { LogLine } from "#types" */

const MAX_WATCHERS = 8; // who are named

/** @param {LogLine[]} lines */
export function roomChat(lines) {
  const watchers = room.playing ? watchersOf(room) : [];
  return chat("Chat", lines, [
    chatForm(myself()?.muted, (text) => tryRequest("room_say", { text })),
    watchers.length > 0 && h("p.note", `Watching: ${someNames(watchers, MAX_WATCHERS)}`),
  ]);
}

/** A line for a game's result, about the player's score for the evening. */
export function pointsTonight() {
  const mine = !room.playing && !room.podium && room.scores.find(({ id }) => id === app.me?.id);
  return mine && h(
    "p.points",
    mine.gained > 0 && h("span.gained", `+${mine.gained}`),
    `You have ${pluralize(mine.points, "point")} tonight.`,
  );
}

/**
 * What comes after the game at a table that has finished.
 * @param {string} code
 */
export function afterRoomGame(code) {
  if (!isRoomsTable(code)) return h("p.note", "The next game is starting…");
  if (!room.playing) return whatsNext();
  if (room.tournament) return tournamentPanel(room.code, room.tournament);
  const others = room.tables.filter((table) => !table.over && table.code !== code).length;
  return others > 0 && h("p.waiting-for", `${pluralize(others, "table")} still playing`);
}
