// Fetches the state of the tables at which this browser has a saved seat.

import { app } from "./app.js";
import { refreshMe } from "./player.js";
import { request } from "./socket.js";
import { forgetSeat, savedSeats, saveSeat } from "./storage.js";

/** @import { MyTable, Reply, SavedSeat, Table } from "#types" */

/** Lists the player's tables, with those where it is their turn first. */
export async function myTables() {
  const [found] = await Promise.all([Promise.all(savedSeats().map(peekSeat)), refreshMe()]);
  const own = [...app.me?.tables ?? [], ...app.me?.results ?? []]
    .map(({ table, my_turn, fault }) => ({ table, isMyTurn: my_turn, fault }));
  return [...own, ...found.flat()].sort((a, b) => Number(b.isMyTurn) - Number(a.isMyTurn));
}

/**
 * @param {SavedSeat} seat
 * @returns {Promise<MyTable[]>}
 */
async function peekSeat(seat) {
  /** @type {Reply<"peek">} */
  let update;
  try {
    update = await request("peek", { code: seat.code });
  } catch (error) {
    if (error.code === "internal") {
      // It may go on later, so the seat is kept.
      const table = /** @type {Table} */ ({ code: seat.code, game: seat.game });
      return [{ table, isMyTurn: false, fault: error.message }];
    }
    if (error.code !== "not_found") throw error;
  }
  const table = update?.table;
  if (table?.next) {
    saveSeat({ ...seat, code: table.next });
    return peekSeat({ ...seat, code: table.next });
  }
  const number = table?.players.findIndex(({ name, left }) => name === seat.name && !left) ?? -1;
  if (number < 0) {
    forgetSeat(seat.token);
    return [];
  }
  const isMyTurn = table.status === "playing" && !table.paused &&
    update.waiting_on.includes(number);
  return [{ table, isMyTurn }];
}
