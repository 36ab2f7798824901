// The screens that open a table: by its code, as a spectator, and by a rejoin code.

import { app, navigate, redirectOnError, setName, toast } from "../app.js";
import { h } from "../dom.js";
import { formatList } from "../format.js";
import { request } from "../socket.js";
import { chat, chatForm } from "../components/chat.js";
import { invitation } from "../components/invitation.js";
import { notificationOffer } from "../components/notifications.js";
import { stage } from "../components/stage.js";
import { tableBar } from "../components/table-bar.js";
import { closeSession, session } from "../table-session.js";
import { forgetSeat, savedSeats } from "../storage.js";

/** @import { Screen, Table } from "#types" */

/** @type {Table | null} */
let invitedTo = null;

/** @param {string} code */
const isAt = (code) => session?.code === code && session.ended !== "offline";
/** @param {string} token */
const RECENT_UPDATES = 1000; // whose events fill the log; a long game's would be slow to send

const resume = (token) => request("resume", { token, after: -RECENT_UPDATES });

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

function tableChat() {
  const { table, seat } = session.update;
  const me = table.players[seat];
  // Named here too, since a view that lists the players itself does not show who is muted.
  const muted = table.players.filter((player) => player.muted && !player.left && player !== me);
  const names = formatList(muted.map(({ name }) => name));
  return chat("Table talk", session.log, [
    session.token && chatForm(me?.muted),
    names && h("p.note", "Muted: ", h("bdi", names)),
  ]);
}

/** @type {Screen} */
const atTable = {
  atTable: true,
  allowsAnonymous: true,
  title: () =>
    session && `${session.isMyTurn && !session.ended ? "● Your turn · " : ""}${session.game.title}`,
  key: (key, isRepeat) =>
    !isRepeat && session?.update.view != null && session.view.key?.(session.update, key),

  draw(code) {
    if (!session) return invitedTo?.code === code ? invitation(invitedTo) : null;
    if (session.ended === "displaced") return displaced();
    return h(
      ".at-table.stack",
      { key: session.code },
      tableBar(),
      h(".columns", stage(session), tableChat()),
      notificationOffer(session),
    );
  },
};

/** @type {Screen} */
export const table = {
  ...atTable,

  async open(code) {
    invitedTo = null;
    if (session && !session.token) closeSession();
    if (isAt(code)) return;
    const token = session?.token ?? savedSeats().find((seat) => seat.code === code)?.token;
    try {
      if (token) return await resume(token);
      do invitedTo = (await request("peek", { code: invitedTo?.next ?? code })).table; while (
        invitedTo.next
      );
      if (invitedTo.code !== code) navigate(`table/${invitedTo.code}`, true);
    } catch (error) {
      if (token && ["not_found", "forbidden"].includes(error.code)) forgetSeat(token);
      redirectOnError(error);
    }
  },
};

/** @type {Screen} */
export const watch = {
  ...atTable,
  open: (code) =>
    isAt(code) || request("watch", { code, after: -RECENT_UPDATES }).catch(redirectOnError),
};

/** @type {Screen} */
export const seat = {
  allowsAnonymous: true,
  draw: () => null,

  async open(token) {
    await resume(token).catch(redirectOnError);
    if (session && !app.name) await setName(session.update.table.players[session.update.seat].name);
  },
};
