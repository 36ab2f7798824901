// The buttons above a table, and the host's powers.

import { attempt, closeDialog, go, showDialog } from "../app.js";
import { h } from "../dom.js";
import { giveUpSeat } from "../sitting.js";
import { carry, rulesButton, share } from "./dialogs.js";
import { optionChips } from "./options.js";

function command(label, type, fields) {
  const onclick = () => {
    closeDialog();
    attempt(type, fields);
  };
  return h("button.small", { onclick }, label);
}

function hostPowers({ game, update: { table, seat } }) {
  const amongFriends = !table.queued || game.drop_in;
  const row = ({ name, online, left }, number) =>
    !left &&
    number !== seat &&
    h(
      "li",
      h("bdi.what", name),
      !online &&
        game.bots.length > 0 &&
        command("Let a bot play", "add_bot", { strategy: game.bots.at(-1), replace: name }),
      amongFriends && command("Remove", "kick", { name }),
    );
  return [
    h("h3", "You are the host"),
    h("ul.rows", table.players.map(row)),
    amongFriends &&
      table.status === "playing" &&
      command(table.paused ? "Go on" : "Pause the game", "pause", { paused: !table.paused }),
  ];
}

function menu(sitting) {
  const { game, token, update, isHost } = sitting;
  return [
    share(sitting.code),
    optionChips(game, update.table),
    token && h("details", h("summary", "Play on another device"), h(".stack", carry(token))),
    isHost && update.table.status !== "over" && hostPowers(sitting),
  ];
}

function leave({ token, update }) {
  if (!token) return go("home");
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

export function tableBar(sitting) {
  return h(
    ".table-bar",
    h("a.home.button.small", { href: "#/home", "aria-label": "Home" }, "‹"),
    h("h1", sitting.game.title),
    rulesButton(sitting.game),
    h("button.small", { onclick: () => showDialog("This table", () => menu(sitting)) }, "Table"),
    h("button.small", { onclick: () => leave(sitting) }, "Leave"),
  );
}
