// The history screen, which lists finished games, newest first.

import { app, navigate } from "../app.js";
import { h } from "../dom.js";
import { gameOf, iconOf } from "../games.js";
import { codeForm } from "../components/code-form.js";
import { heading, PagedList } from "../components/records.js";
import { formatList } from "../format.js";
import { request } from "../socket.js";

/** @import { PastGame, Screen, Table } from "#types" */

const FIRST_SHOWN = 20;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {PagedList<PastGame> | null} */
let list = null;

/** @param {Table} table */
function outcome({ players, result }) {
  /** @param {boolean} won */
  const names = (won) => [
    ...new Set(
      players.flatMap(({ name }, seat) => (result.winners.includes(seat) === won ? [name] : [])),
    ),
  ];
  const winners = names(true);
  const others = names(false).filter((name) => !winners.includes(name));
  const drew = !winners.length && others.length > 1 && !result.forfeit;
  return [
    winners.length > 0 && h("strong", h("bdi", formatList(winners))),
    winners.length > 0 && others.length > 0 && " beat ",
    h("bdi", formatList(others)),
    drew && " drew",
  ];
}

/** @param {PastGame} pastGame */
function row({ table, finished_at }) {
  const game = gameOf(table);
  return h(
    "li",
    { key: table.code },
    h("span.icon", { "aria-hidden": true }, iconOf(game)),
    h(
      ".what",
      { id: `past-${table.code}` },
      h("p", outcome(table)),
      h("p.note", `${game.title}: ${table.result.reason}`),
      h("p.note", WHEN.format(finished_at * 1000)),
    ),
    h(
      "a.button.small",
      { href: `#/replay/${table.code}`, "aria-describedby": `past-${table.code}` },
      "Replay",
    ),
  );
}

/** @type {Screen} */
export const history = {
  link: () => "History",
  allowsAnonymous: true,
  title: () => "History",
  close: () => (list = null),

  async open(game) {
    if (game && !app.games.has(game)) return navigate("history", true);
    /** @param {number} skip */
    async function fetchPage(skip) {
      const { games, more } = await request("history", { game, skip });
      return { rows: games, more };
    }
    list = await new PagedList(fetchPage, ({ table }) => table.code).show(FIRST_SHOWN);
  },

  draw: (game) =>
    h(
      ".records.stack",
      heading("History", "history", game),
      h(
        ".columns",
        h(
          "section.panel.stack",
          { "aria-label": "Finished games" },
          list?.shown.length
            ? [h("ul.rows", list.shown.map(row)), list.moreButton()]
            : h("p.note", list ? "No games have been finished yet." : "Loading…"),
        ),
        h(
          "section.panel.stack",
          h("h2", "An unlisted table?"),
          h("p.note", "It is in no history, but its code opens its replay."),
          codeForm("Table code", "Open", (code) => navigate(`replay/${code}`)),
        ),
      ),
    ),
};
