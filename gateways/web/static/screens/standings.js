// The standings screen, which ranks the players of each game.

import { app, navigate } from "../app.js";
import { h } from "../dom.js";
import { iconOf } from "../games.js";
import { heading, PagedList } from "../components/records.js";

const SHOWN_OF_EACH = 10;
const SHOWN_OF_ONE = 50;
const COLUMNS = ["Player", "Played", "Won", "Points", "Rating"];

let lists = null;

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

function ranking(list) {
  const game = app.games.get(list.game);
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

export const standings = {
  link: () => "Standings",
  allowsAnonymous: true,
  title: () => "Standings",
  close: () => (lists = null),

  async open(game) {
    if (game && !app.games.has(game)) return navigate("standings", true);
    const load = (name) =>
      new PagedList("standings", "rows", name, (row) => `${row.bot} ${row.name}`).show(
        game ? SHOWN_OF_ONE : SHOWN_OF_EACH,
      );
    const loaded = await Promise.all((game ? [game] : [...app.games.keys()]).map(load));
    lists = loaded.filter(({ shown }) => shown.length);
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
