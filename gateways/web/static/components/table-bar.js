// The toolbar above a table, and the menu that it opens.

import { app, confirm, navigate, showDialog, withRedraw } from "../app.js";
import { hasSound, setSound } from "../cues.js";
import { h } from "../dom.js";
import { countsFor } from "../format.js";
import { isHost as isRoomsHost, room } from "../room-session.js";
import { giveUpSeat, session } from "../table-session.js";
import { rejoinDetails, rulesButton, shareDetails } from "./dialogs.js";
import { hostControls } from "./host-controls.js";
import { optionChips } from "./options.js";
import { roomInvitation, stopGame } from "./room-menu.js";

function soundSwitch() {
  const onchange = withRedraw(() => setSound(!hasSound()));
  const box = h("input", { type: "checkbox", checked: hasSound(), onchange });
  return h("label.tick", box, "Sound and vibration");
}

function showMenu() {
  const { code, update: { table: { players: playersAtOpen } } } = session;
  function draw() {
    const { game, token, update, isHost } = session; // a reconnection replaces the session
    return [
      soundSwitch(),
      session.isInRoom && isRoomsHost() && room.playing && !update.table.tournament &&
      h("button", { onclick: stopGame }, "Stop the game"),
      session.isInRoom ? roomInvitation() : shareDetails(code),
      optionChips(game, update.table),
      h("p.note", countsFor(update.table)),
      token && h(
        "details",
        h("summary", "Play on another device"),
        h(
          ".stack",
          app.me &&
            h("p", "Your seat is on all your devices. ", h("a", { href: "#/me" }, "Add one"), "."),
          token !== code && rejoinDetails(token),
        ),
      ),
      isHost && !update.table.tournament && hostControls(session, playersAtOpen),
    ];
  }
  showDialog("This table", draw, () => session?.code === code && !session.isClosed);
}

async function leave() {
  const { code, game, update, isClosed, isInRoom, parentPath } = session;
  const isNothingToLose = update.seat === null || isClosed || (isInRoom && update.table.result);
  if (isNothingToLose) return navigate(parentPath);
  const isPlaying = () =>
    session?.code === code && !session.isClosed && session.update.table.status === "playing";
  const playsOn = game.plays_on && update.table.players.filter(({ left }) => !left).length > 2;
  const question = {
    title: "Leave the game?",
    text: playsOn
      ? "You give up your seat, and the others play on without you."
      : "You give up your seat, and the game with it.",
    action: "Leave the game",
    cancel: "Stay",
    isWanted: isPlaying,
  };
  if (!isPlaying() || (await confirm(question))) await giveUpSeat();
}

export function tableBar() {
  return h(
    ".table-bar",
    session.isInRoom
      ? h("a.button.small", { href: `#/${session.parentPath}`, "aria-label": "Room" }, "‹")
      : session.parentPath === "home"
      ? h("a.home.button.small", { href: "#/home", "aria-label": "Home" }, "‹")
      : h("a.button.small", { href: `#/${session.parentPath}`, "aria-label": "Tournament" }, "‹"),
    h("h1", session.game.title),
    rulesButton(session.game),
    h("button.small", { onclick: showMenu, disabled: session.isClosed }, "Table"),
    h("button.small", { onclick: leave }, "Leave"),
  );
}
