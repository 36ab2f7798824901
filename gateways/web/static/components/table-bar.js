// The toolbar above a table, and the menu that it opens.

import { closeDialog, navigate, showDialog } from "../app.js";
import { h } from "../dom.js";
import { giveUpSeat, session } from "../table-session.js";
import { rejoinDetails, rulesButton, shareDetails } from "./dialogs.js";
import { hostControls } from "./host-controls.js";
import { optionChips } from "./options.js";

function showMenu() {
  const playersAtOpen = session.update.table.players;
  showDialog("This table", () => {
    if (!session) return null;
    const { code, game, token, update, isHost } = session; // a reconnection replaces the session
    return [
      shareDetails(code),
      optionChips(game, update.table),
      token &&
      h("details", h("summary", "Play on another device"), h(".stack", rejoinDetails(token))),
      isHost && hostControls(session, playersAtOpen),
    ];
  });
}

function leave() {
  const { token, update } = session;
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

export function tableBar() {
  return h(
    ".table-bar",
    h("a.home.button.small", { href: "#/home", "aria-label": "Home" }, "‹"),
    h("h1", session.game.title),
    rulesButton(session.game),
    h("button.small", { onclick: showMenu }, "Table"),
    h("button.small", { onclick: leave }, "Leave"),
  );
}
