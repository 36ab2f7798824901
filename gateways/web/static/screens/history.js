// The history screen, which lists finished games, newest first.

import { app, confirm, navigate, redraw, tryRequest } from "../app.js";
import { isClubAdmin } from "../clubs.js";
import { h } from "../dom.js";
import { gameOf, iconOf } from "../games.js";
import { codeForm } from "../components/code-form.js";
import { heading, PagedList } from "../components/records.js";
import { displayName, formatList, withDisplayNames } from "../format.js";
import { request } from "../socket.js";

/** @import { PastGame, Screen, Table } from "#types" */

const FIRST_SHOWN = 20;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {PagedList<PastGame> | null} */
let list = null;
let chosenGame = "";
/** @type {{ list: PagedList<PastGame>, scrollY: number } | null} */
let place = null; // where the player left the list for a replay

/** The path of the history, with the filter that it last had. */
export const historyPath = () => (chosenGame ? `history/${chosenGame}` : "history");

addEventListener("hashchange", () => {
  if (!/^#\/(replay|history)\b/.test(location.hash)) [place, chosenGame] = [null, ""];
});

/** @param {Table} table */
function outcome(table) {
  const { players, result } = table;
  /** @param {boolean} won */
  const names = (won) => [
    ...new Set(
      players
        .filter((_, seat) => result.winners.includes(seat) === won)
        .map((player) => displayName(player, table)),
    ),
  ];
  const winners = names(true);
  const others = names(false).filter((name) => !winners.includes(name));
  const drew = !winners.length && others.length > 1 && !result.forfeit;
  return [
    winners.length > 0 && h("strong", formatList(winners)),
    winners.length > 0 && others.length > 0 && " beat ",
    formatList(others),
    drew && " drew",
  ];
}

/** @param {PastGame} pastGame */
async function strike(pastGame) {
  const isSure = await confirm({
    title: "Strike out this result?",
    text: "It will never count in the standings again. It stays here, marked.",
    action: "Strike it out",
  });
  if (isSure && await tryRequest("strike_result", { code: pastGame.table.code })) {
    pastGame.struck_out = true;
    redraw();
  }
}

/** @param {PastGame} pastGame */
function row(pastGame) {
  const { table, finished_at, struck_out } = pastGame;
  const about = { "aria-describedby": `past-${table.code}` };
  const game = gameOf(table);
  return h(
    "li",
    { key: table.code },
    h("span.icon", { "aria-hidden": true }, iconOf(game)),
    h(
      ".what",
      { id: `past-${table.code}` },
      h("p", outcome(table)),
      h("p.note", `${game.title}: ${withDisplayNames(table.result.reason, table)}`),
      h(
        "p.note",
        WHEN.format(finished_at * 1000),
        struck_out ? " · struck out" : table.friendly && " · friendly",
      ),
    ),
    h(
      ".row-actions",
      h("a.button.small", { ...about, href: `#/replay/${table.code}` }, "Replay"),
      isClubAdmin() && !struck_out && !table.friendly &&
        h("button.small", { ...about, onclick: () => strike(pastGame) }, "Strike out"),
    ),
  );
}

/** @type {Screen} */
export const history = {
  link: () => "History",
  allowsAnonymous: true,
  title: () => "History",

  close() {
    place = list && location.hash.startsWith("#/replay/") ? { list, scrollY } : null;
    list = null;
  },

  async open(game) {
    if (game && !app.games.has(game)) return navigate("history", true);
    const left = game === chosenGame ? place : null;
    [chosenGame, place] = [game, null];
    if (left) {
      list = left.list;
      redraw();
      return requestAnimationFrame(() => scrollTo(0, left.scrollY));
    }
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
