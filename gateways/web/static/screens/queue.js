// The screen shown while the player waits in a queue for an opponent.

import { app, navigate, redraw } from "../app.js";
import { clubSuffix } from "../clubs.js";
import { h } from "../dom.js";
import { iconOf } from "../games.js";
import { on, request } from "../socket.js";
import { session } from "../table-session.js";

/** @import { Screen } from "#types" */

/** @type {{ game: string, namesake?: boolean } | null} */
let waiting = null; // set while the server has us in a queue

on("queued", (message) => {
  waiting = message;
  redraw();
});

function stopWaiting() {
  waiting = null;
}
on("entered", stopWaiting);
on("exited", stopWaiting);
on("dropped", stopWaiting);

/** @type {Screen} */
export const queue = {
  title: () => "Waiting",

  async open(game) {
    if (!app.games.has(game)) return navigate("home", true);
    if (waiting?.game === game) return;
    waiting = { game };
    await request("queue", { game });
  },

  close() {
    if (!waiting || session || location.hash === `#/queue/${waiting.game}`) return;
    waiting = null;
    request("away").catch(() => {});
  },

  draw(name) {
    const game = app.games.get(name);
    if (!game) return null;
    return h(
      "section.lone.panel.stack",
      h("span.icon.searching", { "aria-hidden": true }, iconOf(game)),
      h("h1", "Looking for players", clubSuffix()),
      h("p.note", `${game.title} starts as soon as there is someone to play with.`),
      waiting?.namesake &&
        h("p", "Someone with your name is waiting too. Change yours to play them."),
      h(
        "a.button",
        { href: `#/game/${name}` },
        game.bots.length ? "Play a bot or a friend instead" : "Invite friends instead",
      ),
      h("a.button", { href: "#/home" }, "Cancel"),
    );
  },
};
