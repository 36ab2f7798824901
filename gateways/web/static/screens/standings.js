// The standings screen, which ranks the players of each game.

import { app, navigate } from "../app.js";
import { h } from "../dom.js";
import { iconOf } from "../games.js";
import { heading, PagedList } from "../components/records.js";
import { request } from "../socket.js";

/** @import { Game, Screen, Standing } from "#types" */

const SHOWN_OF_EACH = 10;
const SHOWN_OF_ONE = 50;
const COLUMNS = ["Player", "Played", "Won", "Points", "Rating"];

/** @type {{ game: Game, list: PagedList<Standing> }[] | null} */
let lists = null;

/**
 * @param {Standing} standing
 * @param {number} index
 */
function row({ name, bot, played, won, points, rating }, index) {
  const isMe = !bot && name.toLowerCase() === app.name.toLowerCase();
  return h(
    "tr",
    { class: { me: isMe } },
    h(
      "th",
      { scope: "row" },
      h(
        ".who",
        h("span.place", index + 1),
        h("bdi", bot ? name.replace(/-bot$/, "") : name),
        bot && h("small.chip", "bot"),
      ),
    ),
    [played, won, points, rating?.toFixed(1) ?? "–"].map((number) => h("td", number)),
  );
}

/**
 * @param {Game} game
 * @param {number} wanted
 */
async function load(game, wanted) {
  /** @param {number} skip */
  const fetchPage = (skip) => request("standings", { game: game.name, skip });
  const list = new PagedList(fetchPage, ({ bot, name }) => `${bot} ${name}`);
  return { game, list: await list.show(wanted) };
}

/** @param {typeof lists[number]} ranking */
function ranking({ game, list }) {
  return h(
    "section.panel.stack",
    { key: game.name, "aria-label": game.title },
    h(".title", h("span.icon", { "aria-hidden": true }, iconOf(game)), h("h2", game.title)),
    h(
      "table.ranking",
      h(
        "thead",
        h(
          "tr",
          COLUMNS.map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h("tbody", list.shown.map(row)),
    ),
    list.moreButton(),
  );
}

/** @type {Screen} */
export const standings = {
  link: () => "Standings",
  allowsAnonymous: true,
  title: () => "Standings",
  close: () => (lists = null),

  async open(game) {
    if (game && !app.games.has(game)) return navigate("standings", true);
    const loading = game
      ? [load(app.games.get(game), SHOWN_OF_ONE)]
      : [...app.games.values()].map((each) => load(each, SHOWN_OF_EACH));
    lists = (await Promise.all(loading)).filter(({ list }) => list.shown.length);
  },

  draw: (game) =>
    h(
      ".records.stack",
      heading("Standings", "standings", game),
      lists?.length
        ? [
          h(".rankings", lists.map(ranking)),
          h(
            "p.note",
            "A rating starts at 0. It grows with wins, the more so over strong opponents, and as the server grows surer of it. Playing alone changes none.",
          ),
        ]
        : h("p.panel.note", lists ? "No games have been counted yet." : "Loading…"),
    ),
};
