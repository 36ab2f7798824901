// Waiting for an opponent.

import { app, go, redraw } from "../app.js";
import { ofClub } from "../clubs.js";
import { h } from "../dom.js";
import { iconOf } from "../games.js";
import { ask, on } from "../link.js";
import { sitting } from "../sitting.js";

let waiting = null; // `{game, namesake}`, while the server has us in a queue

on("queued", (message) => {
  waiting = message;
  // The server queues someone whose opponent has walked out.
  if (location.hash !== `#/queue/${message.game}`) go(`queue/${message.game}`, true);
  redraw();
});
for (const type of ["entered", "exited", "dropped"]) on(type, () => (waiting = null));

export const queue = {
  title: () => "Waiting",

  async open(game) {
    if (!app.games.has(game)) return go("home", true);
    if (waiting?.game === game) return;
    waiting = { game };
    await ask("queue", { game });
  },

  close() {
    if (!waiting || sitting || location.hash === `#/queue/${waiting.game}`) return;
    waiting = null;
    ask("away").catch(() => {});
  },

  draw(name) {
    const game = app.games.get(name);
    if (!game) return null;
    return h(
      "section.lone.panel.stack",
      h("span.icon.searching", { "aria-hidden": true }, iconOf(game)),
      h("h1", "Looking for players", ofClub()),
      h("p.note", `${game.title} starts as soon as there is someone to play with.`),
      waiting?.namesake &&
        h("p", "Someone with your name is waiting too. Change yours to play them."),
      h(
        "a.button",
        { href: `#/game/${name}` },
        game.bots.length ? "Play a bot or a friend instead" : "Invite friends instead",
      ),
    );
  },
};
