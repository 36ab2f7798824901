// Draws a table on the shared screen: large when it is the only one, and else as a tile.

import { h } from "../dom.js";
import { capitalize, displayName, withDisplayNames } from "../format.js";
import { someNames } from "../components/evening.js";
import { face } from "./face.js";
import { fit } from "./fit.js";

/** @import { Player, Table } from "#types" */
/** @import { FollowedTable } from "./followed.js" */

const PLAYERS_IN_A_COLUMN = 8;
const SEAT_COLOURS = 6;

/**
 * @param {Table} table
 * @param {number[]} seats
 */
const namesOf = (table, seats) =>
  someNames(seats.map((seat) => ({ name: displayName(table.players[seat], table) })));

/**
 * Says who has won, or who the game is waiting for.
 * @param {FollowedTable} followed
 */
export function headline({ update, view }) {
  if (!update) return "";
  const { table, waiting_on } = update;
  if (table.result) {
    const { winners, forfeit } = table.result;
    if (winners.length > 1 && winners.length === table.players.length) return "It’s a tie";
    if (winners.length) return `${namesOf(table, winners)} ${winners.length > 1 ? "win" : "wins"}!`;
    return forfeit || table.players.length === 1 ? "Game over" : "It’s a draw";
  }
  if (table.paused) return "Paused";
  if (table.status === "waiting") return "About to start";
  const prompt = update.view != null && view.prompt(update);
  if (prompt || !waiting_on.length) return prompt || "";
  return waiting_on.length === 1
    ? `${namesOf(table, waiting_on)}’s turn`
    : `Waiting for ${namesOf(table, waiting_on)}`;
}

/**
 * Says how the game ended, or else the last thing that happened.
 * @param {FollowedTable} followed
 */
export const caption = ({ update, latest }) =>
  update?.table.result
    ? `${capitalize(withDisplayNames(update.table.result.reason, update.table))}.`
    : latest;

/** @param {FollowedTable} followed */
function players({ update, view }) {
  const { table, waiting_on } = update;
  /**
   * @param {Player} player
   * @param {number} seat
   */
  function row(player, seat) {
    if (player.left && table.status === "waiting") return null;
    const [badge, detail] = update.view == null
      ? []
      : [view.badge(update, seat), view.detail(update, seat)];
    const note = player.left
      ? "left"
      : player.online || player.bot || table.next
      ? detail
      : "offline";
    return h(
      "li",
      {
        key: seat,
        class: {
          up: table.status === "playing" && waiting_on.includes(seat),
          won: table.result?.winners.includes(seat),
          away: player.left,
        },
        "--seat": `var(--seat-${seat % SEAT_COLOURS})`,
      },
      face(player),
      h("span.who", h("bdi", displayName(player, table)), note && h("small", note)),
      (badge || badge === 0) && h("strong", { key: String(badge) }, badge),
    );
  }
  const columns = Math.ceil(Math.sqrt(table.players.length / PLAYERS_IN_A_COLUMN));
  return h("ul.seats", { "aria-label": "Players", "--columns": columns }, table.players.map(row));
}

/**
 * The game itself. One with no layout for the shared screen is drawn as on a phone, and magnified.
 * @param {FollowedTable} followed
 */
function board({ update, view, game, problem }) {
  if (problem) return h("p.problem", problem);
  if (update?.view == null) return h("div");
  return fit(h(".view", { class: { plain: !game?.tv && !game?.tv_style } }, view.draw(update)));
}

/** @param {FollowedTable} followed */
const listsPlayers = ({ update, view }) => view.showsPlayers && update.view != null;

/**
 * The list to go beside a table, unless its game draws the players itself.
 * @param {FollowedTable} followed
 */
export const playersBeside = (followed) =>
  followed.update && !listsPlayers(followed) && players(followed);

/** @param {FollowedTable} followed */
export const wholeTable = (followed) =>
  h("section.whole", { key: followed.code, "aria-label": "Game" }, board(followed));

/** @param {FollowedTable[]} tables */
export function tiles(tables) {
  /** @param {FollowedTable} followed */
  const tile = (followed) =>
    h(
      "section.table-tile",
      { key: followed.code, "aria-label": "Game", class: { over: followed.update?.table.result } },
      h("h2", headline(followed)),
      board(followed),
      playersBeside(followed),
    );
  const columns = tables.length === 4 ? 2 : Math.min(3, tables.length);
  return h(".table-tiles", { "--columns": columns }, tables.map(tile));
}
