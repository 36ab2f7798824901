// A table, and the three ways to it: by its code, as a spectator, and by a rejoin code.

import { app, callMe, giveUp, go, toast } from "../app.js";
import { h } from "../dom.js";
import { ask } from "../link.js";
import { chat } from "../parts/chat.js";
import { invitation } from "../parts/invitation.js";
import { stage } from "../parts/stage.js";
import { tableBar } from "../parts/table-bar.js";
import { leaveSitting, sitting } from "../sitting.js";
import { forgetSeat, seats } from "../storage.js";

let invitedTo = null;

const isAt = (code) => sitting?.code === code && sitting.ended !== "offline";
const resume = (token) => ask("resume", { token, after: 0 });

function displaced() {
  return h(
    "section.lone.panel.stack",
    h("h1", "Your seat has moved"),
    h("p.note", "It is open in another tab or on another device."),
    h(
      "button.primary",
      { onclick: () => resume(sitting.token).catch(({ message }) => toast(message)) },
      "Play here",
    ),
  );
}

const atTable = {
  atTable: true,
  nameless: true,
  title: () =>
    sitting && `${sitting.isMyTurn && !sitting.ended ? "● Your turn · " : ""}${sitting.game.title}`,
  key: (key, isHeld) =>
    !isHeld && sitting?.update.view != null && sitting.view.key?.(sitting.update, key),

  draw(code) {
    if (!sitting) return invitedTo?.code === code ? invitation(invitedTo) : null;
    if (sitting.ended === "displaced") return displaced();
    return h(
      ".at-table.stack",
      { key: sitting.code },
      tableBar(sitting),
      h(".columns", stage(sitting), chat("Table talk", sitting.log, Boolean(sitting.token))),
    );
  },
};

export const table = {
  ...atTable,

  async open(code) {
    invitedTo = null;
    if (sitting && !sitting.token) leaveSitting();
    if (isAt(code)) return;
    const token = sitting?.token ?? seats().find((seat) => seat.code === code)?.token;
    try {
      if (token) return await resume(token);
      do invitedTo = (await ask("peek", { code: invitedTo?.next ?? code })).table;
      while (invitedTo.next);
      if (invitedTo.code !== code) go(`table/${invitedTo.code}`, true);
    } catch (error) {
      if (token && ["not_found", "forbidden"].includes(error.code)) forgetSeat(token);
      giveUp(error);
    }
  },
};

export const watch = {
  ...atTable,
  open: (code) => isAt(code) || ask("watch", { code, after: 0 }).catch(giveUp),
};

export const seat = {
  nameless: true,
  draw: () => null,

  async open(token) {
    await resume(token).catch(giveUp);
    if (sitting && !app.name) await callMe(sitting.update.table.players[sitting.update.seat].name);
  },
};
