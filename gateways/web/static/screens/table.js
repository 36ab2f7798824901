// The screens that open a table: by its code, as a spectator, and by a rejoin code.

import { app, isOffline, navigate, redirectOnError, toast } from "../app.js";
import { h } from "../dom.js";
import { formatList } from "../format.js";
import { enterRoomOf } from "../room-session.js";
import { request } from "../socket.js";
import { wholeUpdate } from "../stream.js";
import { chat, chatForm } from "../components/chat.js";
import { hasFreeSeat, invitation } from "../components/invitation.js";
import { notificationOffer } from "../components/notifications.js";
import { roomChat } from "../components/room-table.js";
import { stage } from "../components/stage.js";
import { tableBar } from "../components/table-bar.js";
import { closeSession, keepMissedEnding, session } from "../table-session.js";
import { forgetSeat, savedSeats } from "../storage.js";
import { replay } from "./replay.js";

/** @import { Screen, Table } from "#types" */

const RECENT_UPDATES = 1000; // whose events fill the log; a long game's would be slow to send

/** @type {Table | null} */
let invitedTo = null;

/** @param {string} code */
const isAt = (code) => session?.code === code && session.ended !== "offline";

/** The code of the game whose replay is open. The seat is kept meanwhile, and with it a rematch. */
const replayCode = () => location.hash.split("/replay/")[1];

/** @param {string} token */
const resume = (token) => request("resume", { token, after: -RECENT_UPDATES });

/**
 * Whether the player has a seat, from any device, or has lost one and is to be told how. It may
 * have the id of a player merged in.
 * @param {Table} table
 */
const hasSeat = (table) =>
  app.me &&
  (table.players.some(({ id, left }) => id === app.me.id && !(left && hasFreeSeat(table))) ||
    [...app.me.tables, ...app.me.results].some((mine) => mine.code === table.code));

/**
 * Follows a table's rematches to the last one.
 * @param {string} code
 * @returns {Promise<Table>}
 */
async function latestTable(code) {
  const update = await request("peek", { code });
  if (!update.table.next) return update.table;
  keepMissedEnding(wholeUpdate(update, null));
  return latestTable(update.table.next);
}

function displaced() {
  return h(
    "section.lone.panel.stack",
    h("h1", "Your seat has moved"),
    h("p.note", "It is open in another tab or on another device."),
    h(
      "button.primary",
      { onclick: () => resume(session.token).catch(({ message }) => toast(message)) },
      "Play here",
    ),
  );
}

/** Says why the table is gone, when its last update does not. */
function closed() {
  return h(
    "section.lone.panel.stack",
    h("h1", session.game.title),
    h("p", { role: "alert" }, session.closedBecause),
    h(
      "a.button.primary",
      { href: `#/${session.parentPath}` },
      session.isInRoom ? "To the room" : "All games",
    ),
  );
}

function title() {
  if (!session) return false;
  const { game, isMyTurn, ended, update: { table } } = session;
  if (isOffline()) return `No connection · ${game.title}`;
  if (table.result || session.lastGame) return `Game over · ${game.title}`;
  return isMyTurn && !ended ? `● Your turn · ${game.title}` : game.title;
}

function tableChat() {
  if (session.isInRoom) return roomChat(session.log);
  const { table, seat } = session.update;
  const me = table.players[seat];
  // Named here too, since a view that lists the players itself does not show who is muted.
  const muted = table.players.filter((player) => player.muted && !player.left && player !== me);
  const names = formatList(muted.map(({ name }) => name));
  return chat("Table talk", session.log, [
    me && !session.isClosed && chatForm(me.muted, (text) => session.command("say", { text })),
    names && h("p.note", "Muted: ", names),
  ]);
}

/** @type {Screen} */
const atTable = {
  atTable: true,
  allowsAnonymous: true,
  title,
  close: replay.close,

  key(key, isRepeat) {
    if (replayCode()) return replay.key(key, isRepeat);
    const isPlayable = session?.update.view != null && !session.isClosed && !session.lastGame;
    return !isRepeat && isPlayable && session.view.key(session.update, key);
  },

  draw(code) {
    if (!session) return invitedTo?.code === code ? invitation(invitedTo) : null;
    if (session.ended === "displaced") return displaced();
    if (session.closedBecause) return closed();
    if (replayCode()) return replay.draw(replayCode());
    return h(
      ".at-table.stack",
      { key: session.code },
      tableBar(),
      h(".columns", stage(session), tableChat()),
      notificationOffer(session),
    );
  },
};

/**
 * Makes a screen at a table also load the replay that its URL names.
 * @param {Screen["open"]} open
 * @returns {Screen["open"]}
 */
const withReplay = (open) => async (code) => {
  await open(code);
  if (replayCode()) await replay.open(replayCode());
};

/** @type {Screen} */
export const table = {
  ...atTable,

  open: withReplay(async (code) => {
    invitedTo = null;
    if (session?.update.seat === null) closeSession();
    if (isAt(code)) return;
    const token = session?.token ?? savedSeats().find((seat) => seat.code === code)?.token;
    try {
      if (token) {
        await resume(token);
        if (session && session.code !== code) await latestTable(code);
        return;
      }
      invitedTo = await latestTable(code);
      if (invitedTo.code !== code) return navigate(`table/${invitedTo.code}`, true);
      const { in_room } = invitedTo;
      if (!hasSeat(invitedTo)) return;
      invitedTo = null;
      if (in_room) await enterRoomOf(code);
      if (!isAt(code)) await resume(code);
    } catch (error) {
      if (token && ["not_found", "forbidden"].includes(error.code)) forgetSeat(token);
      redirectOnError(error);
    }
  }),
};

/** @type {Screen} */
export const watch = {
  ...atTable,
  open: withReplay(async (code) => {
    if (session?.departure) closeSession(); // to watch the game that the player is out of
    if (isAt(code)) return;
    await request("watch", { code, after: -RECENT_UPDATES }).catch(redirectOnError);
  }),
};

/** @type {Screen} */
export const seat = {
  allowsAnonymous: true,
  draw: () => null,

  async open(token) {
    await resume(token).catch(redirectOnError);
  },
};
