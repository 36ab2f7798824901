// The toolbar above a table, and its menu with the host's controls.

import { closeDialog, navigate, showDialog, tryRequest } from "../app.js";
import { h } from "../dom.js";
import { giveUpSeat } from "../table-session.js";
import { rejoinDetails, rulesButton, shareDetails } from "./dialogs.js";
import { optionChips } from "./options.js";

/** @import { Player } from "#types" */
/** @import { TableSession } from "../table-session.js" */

/**
 * @param {string} label
 * @param {() => unknown} send
 */
function commandButton(label, send) {
  const onclick = () => {
    closeDialog();
    send();
  };
  return h("button.small", { onclick }, label);
}

/** @param {TableSession} session */
function hostControls({ game, update: { table, seat } }) {
  const mayModerate = !table.queued || game.drop_in;
  /**
   * @param {Player} player
   * @param {number} number
   */
  const row = ({ name, online, left }, number) =>
    !left &&
    number !== seat &&
    h(
      "li",
      h("bdi.what", name),
      !online &&
        game.bots.length > 0 &&
        commandButton("Let a bot play", () =>
          tryRequest("add_bot", { strategy: game.bots.at(-1), replace: name })),
      mayModerate && commandButton("Remove", () =>
        tryRequest("kick", { name })),
    );
  return [
    h("h3", "You are the host"),
    h("ul.rows", table.players.map(row)),
    mayModerate &&
    table.status === "playing" &&
    commandButton(
      table.paused ? "Go on" : "Pause the game",
      () => tryRequest("pause", { paused: !table.paused }),
    ),
  ];
}

/** @param {TableSession} session */
function menu(session) {
  const { game, token, update, isHost } = session;
  return [
    shareDetails(session.code),
    optionChips(game, update.table),
    token &&
    h("details", h("summary", "Play on another device"), h(".stack", rejoinDetails(token))),
    isHost && update.table.status !== "over" && hostControls(session),
  ];
}

/** @param {TableSession} session */
function leave({ token, update }) {
  if (!token) return navigate("home");
  if (update.table.status !== "playing") return giveUpSeat();
  showDialog("Leave the game?", () => [
    h("p", "You give up your seat, and the game with it."),
    h(
      ".actions",
      h("button", { onclick: closeDialog }, "Stay"),
      h("button.primary", { onclick: giveUpSeat }, "Leave the game"),
    ),
  ]);
}

/** @param {TableSession} session */
export function tableBar(session) {
  return h(
    ".table-bar",
    h("a.home.button.small", { href: "#/home", "aria-label": "Home" }, "‹"),
    h("h1", session.game.title),
    rulesButton(session.game),
    h("button.small", { onclick: () => showDialog("This table", () => menu(session)) }, "Table"),
    h("button.small", { onclick: () => leave(session) }, "Leave"),
  );
}
