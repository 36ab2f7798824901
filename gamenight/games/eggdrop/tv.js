// Eggdrop on the shared screen: the spectator's view, without the long list of levels.

import createView from "./view.js";

/** @import { CreateLayout } from "#types" */

/** @type {CreateLayout<"eggdrop">} */
export default function (tools) {
  const { h } = tools;
  const spectator = createView(tools);
  return {
    ...spectator,

    prompt({ view, table, waiting_on }) {
      const name = table.players[waiting_on[0]]?.name;
      if (!view.board) return name ? `${name} picks a level` : "";
      return view.racers.length ? "The race is on" : "";
    },

    draw: (update) =>
      update.view.board
        ? h("div", { class: { "eggdrop-race": update.view.racers.length } }, spectator.draw(update))
        : h("p.eggdrop-waiting", "🥚🍳"),
  };
}
