// The host's part of a table's menu: muting, removing or replacing players, and pausing.

import { closeDialog, confirm } from "../app.js";
import { h } from "../dom.js";
import { displayName } from "../format.js";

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

/**
 * Draws Mute or Unmute, which leaves the menu open.
 * @param {TableSession} session
 * @param {Player} player
 */
function muteButton(session, { name, muted }) {
  const label = muted ? "Unmute" : "Mute";
  const onclick = () => session.command("mute", { name, muted: !muted });
  return h("button.mute.small", { "aria-label": `${label} ${name}`, onclick }, label);
}

/**
 * @param {TableSession} session
 * @param {Player} player
 */
async function remove(session, player) {
  const { game, update: { table } } = session;
  const name = displayName(player, table);
  const then = game.plays_on ? " The others play on." : " The game ends with no winner.";
  const isAgreed = await confirm({
    title: `Remove ${name}?`,
    text: `They lose their seat.${table.status === "playing" ? then : ""}`,
    action: "Remove them",
    isWanted: () =>
      session.isCurrent && session.isHost && session.update.table.status === table.status &&
      session.update.table.players.some((each) => each.name === player.name && !each.left),
  });
  if (isAgreed) session.command("kick", { name: player.name });
}

/**
 * @param {TableSession} session
 * @param {Player[]} playersAtOpen The table's players when the menu was opened.
 */
export function hostControls(session, playersAtOpen) {
  const { game, update: { table, seat } } = session;
  const mayModerate = !table.queued || game.drop_in;
  const isOver = table.status === "over"; // chat goes on after a game, and so does muting
  if (isOver && !mayModerate) return null;

  /** @param {Player} player */
  function buttons(player) {
    const { name, online, bot } = player;
    const replace = () => session.command("add_bot", { strategy: game.bots.at(-1), replace: name });
    const removeButton = h(
      "button.small",
      { disabled: isOver, onclick: () => remove(session, player) },
      "Remove",
    );
    return [
      !isOver && !online && game.bots.length > 0 && commandButton("Let a bot play", replace),
      mayModerate && [!bot && muteButton(session, player), removeButton],
    ];
  }

  // Someone who leaves while the menu is open keeps their row, so that the rows below stay put.
  const rows = table.players.map((player, number) =>
    number !== seat && !(player.left && playersAtOpen[number]?.left) &&
    h(
      "li",
      h("span.what", displayName(player, table)),
      player.left ? h("span.note", "left") : buttons(player),
    )
  );
  const pause = () => session.command("pause", { paused: !table.paused });
  const mayPause = mayModerate && table.status === "playing";
  return [
    h("h3", "You are the host"),
    h("ul.host-controls.rows", rows),
    mayPause && commandButton(table.paused ? "Go on" : "Pause the game", pause),
  ];
}
