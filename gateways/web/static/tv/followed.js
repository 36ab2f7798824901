// Follows the tables that are on the shared screen, as a spectator.

import { app, redraw } from "../app.js";
import { withDisplayNames } from "../format.js";
import { createView } from "../game-view.js";
import { on, request } from "../socket.js";
import { wholeUpdate } from "../stream.js";
import { face } from "./face.js";

/** @import { Update, View } from "#types" */

const RECENT_UPDATES = 50; // whose events a view gets at first
const RETRY_MS = 2000;
const TICK_MS = 250;

/** @type {Map<string, FollowedTable>} */
const tables = new Map();

/** A table's latest update, and the view that draws it. */
export class FollowedTable {
  /** @type {Update} */
  update = null;
  /** @type {View} */
  view = null;
  latest = ""; // the last thing that happened, in words
  problem = ""; // why it cannot be shown
  #isLive = false; // whether the next update follows on from the last
  #receivedAt = 0;

  /** @param {string} code */
  constructor(code) {
    this.code = code;
  }

  get game() {
    return app.games.get(this.update?.table.game);
  }

  /** Asks for its updates. The last one stays on the screen until the next has come. */
  async open() {
    this.#isLive = false;
    try {
      await request("follow", { code: this.code, after: -RECENT_UPDATES });
    } catch (error) {
      if (error.code !== "offline") this.onClosed(error.message);
    }
  }

  /** @param {string} problem */
  onClosed(problem) {
    this.problem = problem;
    setTimeout(() => tables.get(this.code) === this && this.open(), RETRY_MS);
    redraw();
  }

  /** @param {Update} update */
  onUpdate(update) {
    update.table ??= this.update.table;
    [this.update, this.problem, this.#receivedAt] = [update, "", performance.now()];
    if (!this.#isLive) this.view = this.#createView();
    if (update.view != null) this.view.updated(update, this.#isLive);
    this.#isLive = true;
    update.events.forEach((event, index) => {
      if (String(event?.type).startsWith("table.") || this.game?.isLoading) return;
      const told = update.view != null ? this.view.tell(event, update) : null;
      const text = told ?? withDisplayNames(update.text.events[index], update.table);
      if (text) this.latest = this.view.hides(event) || text.includes("\n") ? "" : text;
    });
  }

  secondsLeft = () => {
    const { table, timers, time_left_s } = this.update;
    const passed = (performance.now() - this.#receivedAt) / 1000 - (timers?.stopped_s ?? 0);
    return Math.max(0, (time_left_s ?? 0) - (table.paused ? 0 : Math.max(0, passed)));
  };

  #createView() {
    const tools = { avatar: face, secondsLeft: this.secondsLeft };
    return createView(this.game ?? {}, tools);
  }
}

/**
 * Follows these tables and no others, and returns them.
 * @param {string[]} codes
 */
export function follow(codes) {
  for (const code of tables.keys()) {
    if (codes.includes(code)) continue;
    tables.delete(code);
    request("follow", { code, on: false }).catch(() => {}); // a lost connection has ended it
  }
  for (const code of codes) {
    if (!tables.has(code)) tables.set(code, new FollowedTable(code)).get(code).open();
  }
  return codes.map((code) => tables.get(code));
}

/** Follows the same tables on a new connection. */
export const followAgain = () => tables.forEach((table) => table.open());

on("followed", ({ code, update, message }) => {
  const table = tables.get(code);
  if (update?.type === "streamed" && !table?.update) return; // from before it was followed anew
  if (update) table?.onUpdate(wholeUpdate(update, table.update));
  else table?.onClosed(message ?? "This table has closed.");
  redraw();
});

setInterval(() => {
  if ([...tables.values()].some(({ update }) => update?.time_left_s != null)) redraw();
}, TICK_MS);
