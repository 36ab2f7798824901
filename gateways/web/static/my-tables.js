// How things stand at the tables where this browser has a seat.

import { ask } from "./link.js";
import { forgetSeat, keepSeat, seats } from "./storage.js";

/** Each is `{table, due}`; those where it is my turn are first. */
export async function myTables() {
  const found = await Promise.all(seats().map(lookAt));
  return found.flat().sort((a, b) => b.due - a.due);
}

async function lookAt(seat) {
  let update;
  try {
    update = await ask("peek", { code: seat.code });
  } catch (error) {
    if (error.code === "internal") return []; // its game may be loaded again, so keep the seat
    if (error.code !== "not_found") throw error;
  }
  const table = update?.table;
  if (table?.next) {
    keepSeat({ ...seat, code: table.next });
    return lookAt({ ...seat, code: table.next });
  }
  const number = table?.players.findIndex(({ name, left }) => name === seat.name && !left) ?? -1;
  if (number < 0) {
    forgetSeat(seat.token);
    return [];
  }
  const due = table.status === "playing" && !table.paused && update.waiting_on.includes(number);
  return [{ table, due }];
}
