// The host's part of a table's menu: muting, removing or replacing players, and pausing.

import { closeDialog, redraw, tryRequest } from "../app.js";
import { h } from "../dom.js";

/** @import { Player } from "#types" */
/** @import { TableSession } from "../table-session.js" */

const DOUBLE_TAP_MS = 1000;

/** @type {Set<string>} */
const justToggled = new Set(); // the names whose Mute or Unmute button ignores taps for now

/**
 * @param {string} label
 * @param {() => unknown} send
 */
function commandButton(label, send, disabled = false) {
  const onclick = () => {
    closeDialog();
    send();
  };
  return h("button.small", { disabled, onclick }, label);
}

/**
 * Draws Mute or Unmute. It leaves the menu open, or a second tap would land on the game below.
 * @param {Player} player
 */
function muteButton({ name, muted }) {
  async function onclick() {
    if (justToggled.has(name)) return;
    justToggled.add(name);
    redraw();
    await tryRequest("mute", { name, muted: !muted });
    setTimeout(() => {
      justToggled.delete(name);
      redraw();
    }, DOUBLE_TAP_MS);
  }
  const label = muted ? "Unmute" : "Mute";
  return h(
    "button.mute.small",
    { "aria-label": `${label} ${name}`, "aria-disabled": justToggled.has(name), onclick },
    label,
  );
}

/**
 * @param {TableSession} session
 * @param {Player[]} playersAtOpen The table's players when the menu was opened.
 */
export function hostControls({ game, update: { table, seat } }, playersAtOpen) {
  const mayModerate = !table.queued || game.drop_in;
  const isOver = table.status === "over"; // chat goes on after a game, and so does muting
  if (isOver && !mayModerate) return null;

  /** @param {Player} player */
  function buttons(player) {
    const { name, online, bot } = player;
    const replace = () => tryRequest("add_bot", { strategy: game.bots.at(-1), replace: name });
    const remove = () => tryRequest("kick", { name });
    return [
      !isOver && !online && game.bots.length > 0 && commandButton("Let a bot play", replace),
      mayModerate && [!bot && muteButton(player), commandButton("Remove", remove, isOver)],
    ];
  }

  // Someone who leaves while the menu is open keeps their row, so that the rows below stay put.
  const rows = table.players.map((player, number) =>
    number !== seat && !(player.left && playersAtOpen[number]?.left) &&
    h("li", h("bdi.what", player.name), player.left ? h("span.note", "left") : buttons(player))
  );
  const pause = () => tryRequest("pause", { paused: !table.paused });
  const mayPause = mayModerate && table.status === "playing";
  return [
    h("h3", "You are the host"),
    h("ul.host-controls.rows", rows),
    mayPause && commandButton(table.paused ? "Go on" : "Pause the game", pause),
  ];
}
