// The buttons for resigning and for a draw, in a game that allows them.

import { confirm } from "../app.js";
import { h } from "../dom.js";

/** @import { TableSession } from "../table-session.js" */

/** @param {TableSession} session */
export function concessions(session) {
  const { game, update: { table, seat }, isClosed } = session;
  if (table.status !== "playing" || seat === null || isClosed) return null;
  const offers = table.draw_offers;
  const isOffered = offers.length > 0 && !offers.includes(seat);
  const isWanted = () => session.isCurrent && !session.update.table.result;
  async function resign() {
    const question = { title: "Resign this game?", action: "Resign", isWanted };
    if (await confirm(question)) await session.command("resign");
  }
  async function agree() {
    const [title, action] = isOffered ? ["Accept the draw?", "Accept"] : ["Offer a draw?", "Offer"];
    if (await confirm({ title, action, isWanted })) await session.command("offer_draw", {});
  }
  const decline = () => session.command("offer_draw", { agree: false });
  const buttons = [
    game.allows_resigning && h("button.small", { onclick: resign }, "Resign"),
    game.allows_agreed_draws && h(
      "button.small",
      { class: { primary: isOffered }, disabled: offers.includes(seat), onclick: agree },
      isOffered ? "Accept the draw" : offers.length ? "Draw offered" : "Offer a draw",
    ),
    isOffered && h("button.small", { onclick: decline }, "Decline"),
  ];
  return buttons.some(Boolean) && h(".actions", { key: "concessions" }, buttons);
}
