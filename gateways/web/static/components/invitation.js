// The invitation page, shown to someone who opens a table's link and has no seat there.

import { app } from "../app.js";
import { h } from "../dom.js";
import { iconOf } from "../games.js";
import { request } from "../socket.js";
import { countsFor, formatList, seatedNames } from "../format.js";
import { nameForm } from "./name-form.js";

/** @import { Table } from "#types" */

/** @param {Table} table */
export function hasFreeSeat(table) {
  const admits = table.status === "waiting" ||
    (table.status === "playing" && app.games.get(table.game)?.drop_in);
  return admits && !table.in_room && seatedNames(table).length < table.options.seats;
}

/** @param {Table} table */
export function invitation(table) {
  const game = app.games.get(table.game);
  const retakable = table.options.rejoin === "name" &&
    table.status !== "over" &&
    table.players.some(({ online, left, id }) => !online && !left && !id);
  const [screen, label] = table.status === "over" ? ["replay", "Replay"] : ["watch", "Watch"];
  const watch = h("a.button", { href: `#/${screen}/${table.code}` }, label);
  return h(
    "section.lone.panel.stack",
    h("span.icon", { "aria-hidden": true }, iconOf(game)),
    h("h1", game.title),
    h("p.note", `At the table: ${formatList(seatedNames(table)) || "nobody"}.`),
    h("p.note", countsFor(table)),
    hasFreeSeat(table) || retakable
      ? nameForm("Join the table", () => request("join", { code: table.code }), watch)
      : [h("p", table.status === "over" ? "This game is over." : "There is no free seat."), watch],
  );
}
