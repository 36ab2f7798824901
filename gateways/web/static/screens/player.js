// A player's profile: their ratings over time, head-to-head scores and latest results.

import { app, redirectOnError, withRedraw } from "../app.js";
import { clubSuffix } from "../clubs.js";
import { h } from "../dom.js";
import { formatDay, pluralize } from "../format.js";
import { gameOf, iconOf } from "../games.js";
import { request } from "../socket.js";
import { avatar, playerLink } from "../components/avatar.js";

/** @import { Reply, Screen } from "#types" */
/** @typedef {Reply<"profile">["results"][number]} Outcome */

const STEP = 20;
const MAX_BARS = 40;

/** @type {Reply<"profile"> | null} */
let record = null;
let shown = STEP;

/**
 * A bar for the rating after each game, oldest first.
 * @param {number[]} ratings
 */
function chart(ratings) {
  const low = Math.min(0, ...ratings);
  const span = Math.max(1, ...ratings) - low;
  const [first, last] = [ratings[0], ratings.at(-1)].map((rating) => rating.toFixed(1));
  return h(
    ".rating-chart",
    {
      role: "img",
      "aria-label": `From ${first} to ${last}, over ${pluralize(ratings.length, "game")}`,
    },
    ratings.map((rating) =>
      h("span", { title: rating.toFixed(1), "--share": (rating - low) / span })
    ),
  );
}

/** @param {string} name */
function gameSummary(name) {
  const game = gameOf({ game: name });
  const results = record.results.filter((result) => result.game === name);
  const ratings = results.map(({ rating }) => rating).filter((rating) => rating !== null);
  const won = results.filter((result) => result.won).length;
  return h(
    "section.panel.stack",
    { key: name, "aria-label": game.title },
    h(
      ".title",
      h("span.icon", { "aria-hidden": true }, iconOf(game)),
      h(".what", h("h2", game.title), h("p.note", `Won ${won} of the last ${results.length}`)),
      ratings.length > 0 && h("strong.chip", `Rating ${ratings[0].toFixed(1)}`),
    ),
    ratings.length > 1 && chart(ratings.slice(0, MAX_BARS).reverse()),
  );
}

const headToHead = () =>
  record.head_to_head.length > 0 && h(
    "section.panel.stack",
    { key: "head to head" },
    h("h2", "Head to head"),
    h(
      "table.ranking",
      h(
        "thead",
        h(
          "tr",
          ["Against", "Played", "Won", "Lost"].map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      h(
        "tbody",
        record.head_to_head.map(({ opponent, played, won, lost }) =>
          h(
            "tr",
            h("th", { scope: "row" }, playerLink(opponent)),
            [played, won, lost].map((n) => h("td", n)),
          )
        ),
      ),
    ),
  );

/** @param {Outcome} outcome */
const resultRow = ({ game, won, points, finished_at, code }) =>
  h(
    "li",
    h(
      ".what",
      h("p", h("strong", won ? "Won" : "Played"), ` ${gameOf({ game }).title}`),
      h("p.note", formatDay(finished_at), points !== 0 && ` · ${pluralize(points, "point")}`),
    ),
    code && h("a.button.small", { href: `#/replay/${code}` }, "Replay"),
  );

const results = () =>
  h(
    "section.panel.stack",
    { key: "results" },
    h("h2", "Results"),
    record.results.length
      ? h("ul.rows", record.results.slice(0, shown).map(resultRow))
      : h("p.note", "No games have been counted yet."),
    record.results.length > shown &&
      h(".actions", h("button.small", { onclick: withRedraw(() => (shown += STEP)) }, "Show more")),
  );

/** @type {Screen} */
export const player = {
  allowsAnonymous: true,
  title: () => record?.player.name,

  async open(id) {
    [record, shown] = [null, STEP];
    record =
      (await request("profile", { player: id || app.me?.id || "" }).catch(redirectOnError)) || null;
  },

  draw: () =>
    record && h(
      ".records.narrow.stack",
      h(
        ".title.profile",
        avatar(record.player),
        h("h1", h("bdi", record.player.name), clubSuffix()),
      ),
      [...new Set(record.results.map(({ game }) => game))].map(gameSummary),
      headToHead(),
      results(),
    ),
};
