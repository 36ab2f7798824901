// The table that this tab is at, as a player or a spectator.

import { app, attempt, go, redraw, toast } from "./app.js";
import { h } from "./dom.js";
import { ask, on } from "./link.js";
import { linesOf, MAX_LOG } from "./parts/chat.js";
import genericView from "./parts/generic.js";
import { forgetSeat, keepSeat } from "./storage.js";
import { duration } from "./words.js";

const TICK_MS = 250;

export let sitting = null;

class Sitting {
  update = null; // the latest, always with its `table`
  log = [];
  ended = null; // "offline" or "displaced", once updates have stopped coming
  #heardAt = 0;
  #unanswered = new Set();

  constructor({ code, game, token }, before) {
    // A drop-in table goes on to the next as soon as it ends, before anyone has read the result.
    const followsOn = before?.update.table.next === code;
    this.lastGame = followsOn ? before.update : before?.code === code && before.lastGame;
    Object.assign(this, { code, token, game: app.games.get(game) });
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

  act = async (action, { ahead = false } = {}) => {
    if (ahead) return attempt("act", { action });
    const text = JSON.stringify(action);
    if (this.#unanswered.has(text)) return false; // a double tap
    this.#unanswered.add(text);
    const done = await attempt("act", { action, seen: this.update.seq });
    this.#unanswered.delete(text);
    return done;
  };

  secondsLeft = () => {
    const passed = this.update.table.paused ? 0 : (Date.now() - this.#heardAt) / 1000;
    return Math.max(0, (this.update.time_left_s ?? 0) - passed);
  };

  hear(update) {
    const live = this.update !== null;
    const table = (update.table ??= this.update.table);
    const me = table.players[update.seat];
    if (table.paused || table.status === "over") update.moves = [];
    this.update = update;
    this.#heardAt = Date.now();
    update.events.forEach((event, index) => {
      if (live && event.type === "table.clock_warning" && event.name === me?.name)
        toast(update.text.events[index]);
    });
    const lines = linesOf(update, (event) => this.view.hides?.(event));
    this.log = [...this.log, ...lines].slice(-MAX_LOG);
    if (me?.left) forgetSeat(this.token);
    else if (me && !live)
      keepSeat({ code: this.code, token: this.token, name: me.name, game: table.game });
    if (update.view != null) this.view.updated?.(update, live);
  }
}

/** Go elsewhere. A seat in an unfinished game is kept; after a game the others need not wait. */
export function leaveSitting() {
  const { token, update, ended } = sitting;
  sitting = null;
  if (ended) return;
  const isOver = update.table.status === "over";
  const { grace } = update.table.options;
  if (token && isOver) forgetSeat(token);
  if (token && !isOver && grace) toast(`Your seat is kept for ${duration(grace)}.`);
  ask(isOver ? "leave" : "away").catch(() => {});
}

export async function giveUpSeat() {
  const { token } = sitting;
  if (!(await attempt("leave"))) return;
  forgetSeat(token);
  sitting = null;
  go("home");
}

let arrival = null;
on("entered", (message) => (arrival = message));

on("update", (update) => {
  const isNew = arrival !== null;
  if (isNew) [sitting, arrival] = [new Sitting(arrival, sitting), null];
  sitting?.hear(update);
  if (isNew) {
    const path = `${sitting.token ? "table" : "watch"}/${sitting.code}`;
    const isWayIn = /^#\/(table|watch|queue|seat)\//.test(location.hash);
    if (location.hash !== `#/${path}`) go(path, isWayIn);
  }
  redraw();
});

on("queued", () => (sitting = null));
on("dropped", () => sitting && (sitting.ended ??= "offline"));

on("exited", ({ code, message }) => {
  if (sitting && code === "displaced") {
    sitting.ended = code;
    return redraw();
  }
  sitting = null;
  toast(message ?? "You are no longer at that table.");
  go("home", true);
});

setInterval(() => sitting?.update.time_left_s != null && !sitting.ended && redraw(), TICK_MS);
