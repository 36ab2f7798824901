// Tracks the table that this tab is playing at or watching.

import { app, navigate, redraw, toast, tryRequest } from "./app.js";
import { h } from "./dom.js";
import { on, request } from "./socket.js";
import { logLines, MAX_LOG } from "./components/chat.js";
import genericView from "./components/generic-view.js";
import { forgetSeat, saveSeat } from "./storage.js";
import { formatDuration } from "./format.js";

/** @import { LogLine, MessageOf, Update } from "#types" */

const TICK_MS = 250;

/** @type {TableSession | null} */
export let session = null;

/** A table's latest update, its log and the game's view. Each reconnection makes a new one. */
export class TableSession {
  /** @type {Update} */
  update = null; // the latest, always with its `table`
  /** @type {Update | false} */
  lastGame; // how the previous game of a drop-in table ended
  /** @type {LogLine[]} */
  log = [];
  /** @type {"offline" | "displaced" | null} */
  ended = null; // why updates have stopped coming
  #receivedAt = 0;
  #pendingMoves = new Set();

  /**
   * @param {MessageOf<"entered">} entered
   * @param {TableSession | null} previous
   */
  constructor({ code, game, token }, previous) {
    // A drop-in table goes on to the next as soon as it ends, before anyone has read the result.
    const followsOn = previous?.update.table.next === code;
    this.lastGame = followsOn ? previous.update : previous?.code === code && previous.lastGame;
    this.code = code;
    this.token = token;
    this.game = app.games.get(game);
    const create = this.game.module?.default ?? genericView;
    this.view = create({ h, redraw, act: this.act, secondsLeft: this.secondsLeft });
  }

  get isHost() {
    return this.update.seat !== null && this.update.seat === this.update.table.host;
  }

  get isMyTurn() {
    const { table, seat, waiting_on } = this.update;
    return table.status === "playing" && !table.paused && waiting_on.includes(seat);
  }

  /** @param {unknown} action */
  act = async (action, { ahead = false } = {}) => {
    if (ahead) return tryRequest("act", { action });
    const text = JSON.stringify(action);
    if (this.#pendingMoves.has(text)) return false; // a double tap
    this.#pendingMoves.add(text);
    const done = await tryRequest("act", { action, seen: this.update.seq });
    this.#pendingMoves.delete(text);
    return done;
  };

  secondsLeft = () => {
    const passed = this.update.table.paused ? 0 : (Date.now() - this.#receivedAt) / 1000;
    return Math.max(0, (this.update.time_left_s ?? 0) - passed);
  };

  /** @param {Update} update */
  onUpdate(update) {
    const live = this.update !== null;
    const table = (update.table ??= this.update.table);
    const me = table.players[update.seat];
    if (table.paused || table.status === "over") update.moves = [];
    this.update = update;
    this.#receivedAt = Date.now();
    update.events.forEach((event, index) => {
      if (live && event.type === "table.clock_warning" && event.name === me?.name) {
        toast(update.text.events[index]);
      }
    });
    const lines = logLines(update, (event) => this.view.hides?.(event));
    this.log = [...this.log, ...lines].slice(-MAX_LOG);
    if (me?.left) forgetSeat(this.token);
    else if (me && !live) {
      saveSeat({ code: this.code, token: this.token, name: me.name, game: table.game });
    }
    if (update.view != null) this.view.updated?.(update, live);
  }
}

/** Stops following the table. Keeps a seat in an unfinished game, and frees one after the end. */
export function closeSession() {
  const { token, update, ended } = session;
  session = null;
  if (ended) return;
  const isOver = update.table.status === "over";
  const { grace } = update.table.options;
  if (token && isOver) forgetSeat(token);
  if (token && !isOver && grace) toast(`Your seat is kept for ${formatDuration(grace)}.`);
  request(isOver ? "leave" : "away").catch(() => {});
}

export async function giveUpSeat() {
  const { token } = session;
  if (!(await tryRequest("leave"))) return;
  forgetSeat(token);
  session = null;
  navigate("home");
}

/** @type {MessageOf<"entered"> | null} */
let entered = null;
on("entered", (message) => (entered = message));

on("update", (update) => {
  const isNew = entered !== null;
  if (isNew) [session, entered] = [new TableSession(entered, session), null];
  session?.onUpdate(update);
  if (isNew) {
    const path = `${session.token ? "table" : "watch"}/${session.code}`;
    const isEntryRoute = /^#\/(table|watch|queue|seat)\//.test(location.hash);
    if (location.hash !== `#/${path}`) navigate(path, isEntryRoute);
  }
  redraw();
});

on("queued", () => (session = null));
on("dropped", () => session && (session.ended ??= "offline"));

on("exited", ({ code, message }) => {
  if (session && code === "displaced") {
    session.ended = code;
    return redraw();
  }
  session = null;
  toast(message ?? "You are no longer at that table.");
  navigate("home", true);
});

setInterval(() => session?.update.time_left_s != null && !session.ended && redraw(), TICK_MS);
