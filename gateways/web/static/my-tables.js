// Keeps the player's tables up to date while the home screen is open.
//
// The server says when their list changes, but not whose turn it is, since that would cost every
// move a message. So the games that are on are followed, as a spectator would.

import { app, redraw } from "./app.js";
import { onMe, refreshMe } from "./player.js";
import { on, request } from "./socket.js";
import { forgetSeat, savedSeats, saveSeat } from "./storage.js";

/** @import { MyTable, Reply, SavedSeat, Table } from "#types" */

const MAX_FOLLOWED = 16; // the server's limit

/** @type {Map<string, number[] | null>} */
const followed = new Map(); // the seats that each table waits for, once it has said
/** @type {MyTable[]} */
let borrowed = []; // seats that this browser holds by a rejoin code, and that are not its player's
let isWanted = false;

export async function loadMyTables() {
  const [found] = await Promise.all([Promise.all(savedSeats().map(peekSeat)), refreshMe()]);
  borrowed = found.flat();
  followMyTables(isWanted);
}

/**
 * The player's tables, with those where it is their turn first.
 * @returns {MyTable[]}
 */
export function myTables() {
  const tables = [...app.me?.tables ?? [], ...borrowed].map((mine) => {
    const awaited = followed.get(mine.code);
    return awaited ? { ...mine, my_turn: !mine.table.paused && awaited.includes(mine.seat) } : mine;
  });
  // Ties go by code: the server's own order moves with the turns, and rows should stay put.
  return tables.sort((a, b) => Number(b.my_turn) - Number(a.my_turn) || (a.code < b.code ? -1 : 1));
}

/** @param {boolean} wanted */
export function followMyTables(wanted) {
  isWanted = wanted;
  const codes = (wanted ? myTables() : [])
    .filter(({ table, fault }) => table.status === "playing" && !fault)
    .slice(-MAX_FOLLOWED) // those that are waiting for the player will go on waiting
    .map(({ code }) => code);
  for (const code of followed.keys()) {
    if (codes.includes(code)) continue;
    followed.delete(code);
    request("follow", { code, on: false }).catch(() => {}); // a lost connection has ended it
  }
  for (const code of codes.filter((code) => !followed.has(code))) {
    followed.set(code, null);
    request("follow", { code }).catch(() => followed.delete(code));
  }
}

/**
 * @param {SavedSeat} saved
 * @returns {Promise<MyTable[]>}
 */
async function peekSeat(saved) {
  const { code, game } = saved;
  /** @type {Reply<"peek">} */
  let update;
  try {
    update = await request("peek", { code });
  } catch (error) {
    if (error.code === "internal") {
      // It may go on later, so the seat is kept.
      const table = /** @type {Table} */ ({ code, game });
      return [{ code, game, table, seat: 0, my_turn: false, fault: error.message }];
    }
    if (error.code !== "not_found") throw error;
  }
  const table = update?.table;
  if (table?.next) {
    saveSeat({ ...saved, code: table.next });
    return peekSeat({ ...saved, code: table.next });
  }
  const seat = table?.players.findIndex(({ name, left }) => name === saved.name && !left) ?? -1;
  if (seat < 0) {
    forgetSeat(saved.token);
    return [];
  }
  const my_turn = table.status === "playing" && !table.paused && update.waiting_on.includes(seat);
  return [{ code, game, table, seat, my_turn, fault: null }];
}

onMe(() => followMyTables(isWanted));
on("dropped", () => followed.clear());
on("followed", ({ code, update }) => {
  if (update?.type === "update" && followed.has(code)) followed.set(code, update.waiting_on);
  else followed.delete(code);
  redraw();
});
