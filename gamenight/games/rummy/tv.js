// Rummy 500 on the shared screen: the spectator's table, with the players seated along its edge.

import createView from "./view.js";

/** @import { CreateLayout, Player, Update } from "#types" */

const MAX_BACKS = 14; // drawn for one hand

/** @type {CreateLayout<"rummy">} */
export default function (tools) {
  const { h, avatar } = tools;
  const spectator = createView(tools);

  /**
   * @param {Update<"rummy">} update
   * @param {Player} player
   * @param {number} seat
   */
  function place(update, player, seat) {
    const { view } = update;
    const held = view.hand_sizes[seat];
    const backs = Array.from({ length: Math.min(held, MAX_BACKS) }, () => h("i"));
    return h(
      "li",
      {
        class: { up: !view.over && seat === view.turn, away: player.left },
        "--seat": `var(--seat-${seat})`,
      },
      avatar(player),
      h("bdi", player.name),
      h("strong", spectator.badge(update, seat)),
      h(".backs", { role: "img", "aria-label": `${held} in hand` }, backs, h("small", held)),
    );
  }

  return {
    showsPlayers: true,
    updated: spectator.updated,
    draw: (update) =>
      h(
        ".rummy-tv",
        h(
          "ul.places",
          { "aria-label": "Players" },
          update.table.players.map((player, seat) => place(update, player, seat)),
        ),
        spectator.draw(update),
      ),
  };
}
