// A table's status line: whose turn it is, how long they have, and how the connection stands.

import { isOffline } from "../app.js";
import { h } from "../dom.js";
import { displayName, formatList, pluralize, seatedNames } from "../format.js";
import { countdown } from "./countdown.js";

/** @import { Child } from "#types" */
/** @import { TableSession } from "../table-session.js" */

/**
 * @param {TableSession} session
 * @returns {Child}
 */
function message({ update, view, isMyTurn, isHost, game }) {
  const { table, waiting_on } = update;
  /** @param {number} seat */
  const nameOf = (seat) => displayName(table.players[seat], table);
  if (table.paused) return "The game is paused";
  if (table.status === "waiting") {
    const missing = game.min_seats - seatedNames(table).length;
    if (missing > 0) return `Waiting for ${pluralize(missing, "more player")}`;
    if (isHost) return "Start when everyone is here";
    return `Waiting for ${table.host === null ? "the host" : nameOf(table.host)} to start`;
  }
  const prompt = update.view != null && view.prompt(update);
  if (isMyTurn) return [h("strong", "Your turn"), prompt && ` · ${prompt}`];
  const awaited = formatList(waiting_on.map(nameOf));
  return prompt || (awaited ? `Waiting for ${awaited}` : "One moment…");
}

/**
 * Counts down the nearest deadline that the view does not show. Of several players' clocks, the
 * player's own comes first.
 * @param {TableSession} session
 */
function clock(session) {
  const { timers, seat, time_left_s } = session.update;
  const turns = timers?.turn_s ?? [];
  const times = [
    ...(turns[seat] == null ? turns : [turns[seat]]),
    session.showsDeadline ? null : time_left_s,
  ].filter((seconds) => seconds != null);
  return times.length > 0 && countdown(session.countDown(Math.min(...times)));
}

/** @param {TableSession} session */
export function status(session) {
  const { update, isMyTurn, hasPendingMove, isClockStopped } = session;
  if (isOffline() || session.ended === "offline") {
    const then = hasPendingMove && " · Your move will be sent when it is back";
    return h(".status.lost", h("p", { role: "status" }, h("strong", "No connection"), then));
  }
  return h(
    ".status",
    { class: { mine: isMyTurn, sending: hasPendingMove } },
    h(
      "p",
      { role: "status" },
      update.seat === null && "Watching · ",
      message(session),
      isClockStopped && " · The clock is stopped for a lost connection",
    ),
    clock(session),
  );
}
