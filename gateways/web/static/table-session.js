// Tracks the table that this tab is playing at or watching.

import { app, isOffline, navigate, redraw, toast, tryRequest } from "./app.js";
import { cue } from "./cues.js";
import { formatDuration, withDisplayNames } from "./format.js";
import { createView } from "./game-view.js";
import { showPending } from "./gestures.js";
import { Outbox } from "./outbox.js";
import { isRoomsTable, onRoomChat, room, roomLog, stepOutOfRoom } from "./room-session.js";
import { on, request } from "./socket.js";
import { forgetSeat, loadItem, saveItem, saveSeat } from "./storage.js";
import { tournamentPathOf } from "./tournament-feed.js";
import { wholeUpdate } from "./stream.js";
import { keepAwake } from "./wake-lock.js";
import { logLines, MAX_LOG } from "./components/chat.js";

/** @import { Departure, Fields, LogLine, MessageOf, RequestType, Update, View } from "#types" */

/**
 * @typedef {object} CarryOver What one table leaves to the next. It is saved, to outlast a reload.
 * @property {string} code The next table's.
 * @property {LogLine[]} log
 * @property {Update | null} ending The last update of a drop-in game, until the player moves on.
 */

const TICK_MS = 250;
const MAX_EVENTS = 300; // that are kept, to draw a finished game again

/** @type {TableSession | null} */
export let session = null;

/** A table's latest update, its log and the game's view. Each reconnection makes a new one. */
export class TableSession {
  /** @type {Update} */
  update = null; // the latest, always with its `table`
  /** @type {{ update: Update, view: View } | null} */
  lastGame = null; // a drop-in table goes on to the next before anyone has read the result
  /** @type {LogLine[]} */
  log = [];
  /** @type {"offline" | "displaced" | "closed" | null} */
  ended = null; // why updates have stopped coming
  closedBecause = ""; // in the server's words, if the last update does not show it
  /** @type {Departure | null} */
  departure = null; // how the player lost their seat
  showsDeadline = false; // whether the view, as last drawn, counts the deadline down itself
  /** @type {string | null} */
  #roomId; // if the tab is in the table's room
  #receivedAt = 0;
  /** @type {Update["events"]} */
  #events = [];
  /** @type {{ outbox: Outbox, moves: number }} */
  #pending; // a reconnection keeps it
  /** @type {Update | null} */
  #beforeReconnecting = null;

  /**
   * @param {MessageOf<"entered">} entered
   * @param {TableSession | null} previous
   */
  constructor({ code, game, token }, previous) {
    this.code = code;
    this.token = token === "" ? code : token; // a player's other devices resume by the code
    this.game = app.games.get(game);
    this.#roomId = isRoomsTable(code) ? room.id : null;
    const { act, typeMove, playAgain, secondsLeft } = this;
    this.view = createView(this.game, { act, typeMove, playAgain, secondsLeft, cue });

    const isSame = previous?.code === code;
    this.#pending = isSame ? previous.#pending : { outbox: new Outbox(), moves: 0 };
    if (isSame) this.#beforeReconnecting = previous.update;
    else if (previous) previous.#pending.outbox.discard();
    if (previous?.update.table.next === code) previous.#carryOver(code);
    this.takeOver();
  }

  /** Whether the table is one of those of the room that the tab is in. */
  get isInRoom() {
    return this.#roomId === room?.id;
  }

  /** The screen to go back to. */
  get parentPath() {
    return this.isInRoom ? `room/${room.code}` : tournamentPathOf(this.code) ?? "home";
  }

  get isHost() {
    return this.update.seat !== null && this.update.seat === this.update.table.host;
  }

  get isMyTurn() {
    return isMyTurn(this.update);
  }

  /** Whether the tab is still at this table, and has not reconnected since. */
  get isCurrent() {
    return session === this && !this.isClosed;
  }

  /** Whether the player is no longer at the table, though it is still on the screen. */
  get isClosed() {
    return this.ended === "closed" || this.ended === "displaced";
  }

  get hasPendingMove() {
    return this.#pending.moves > 0;
  }

  /**
   * Sends a command, again if need be, and shows any refusal. Resolves to whether it was done.
   * @template {RequestType} T
   * @param {T} type
   * @param {Fields<T>} [fields]
   */
  async command(type, fields) {
    if (this.isClosed) return false;
    const { error } = await showPending(this.#pending.outbox.send(type, fields));
    if (error) toast(withDisplayNames(error.message, this.update.table));
    return !error;
  }

  /** @param {unknown} action */
  act = (action, { ahead = false } = {}) => this.#move("act", { action }, ahead);
  /** @param {string} line */
  typeMove = (line) => this.#move("type", { line }, false);
  playAgain = () => this.command("rematch");

  secondsLeft = () => {
    this.showsDeadline = true;
    return this.countDown(this.update.time_left_s ?? 0);
  };

  /**
   * What is left now of a time that the latest update gave.
   * @param {number} seconds
   */
  countDown(seconds) {
    const passed = this.update.table.paused ? 0 : this.#ageS - (this.update.timers?.stopped_s ?? 0);
    return Math.max(0, seconds - Math.max(0, passed));
  }

  /** Whether the server has stopped the clocks, for a player whose connection is lost. */
  get isClockStopped() {
    return this.#ageS < (this.update.timers?.stopped_s ?? 0);
  }

  get #ageS() {
    return (performance.now() - this.#receivedAt) / 1000;
  }

  /** Puts the last game's result away, for the next game's waiting room. */
  dismissLastGame() {
    this.lastGame = null;
    saveItem("carryOver", { ...loadItem("carryOver", {}), ending: null });
  }

  /** @param {Update} update */
  onUpdate(update) {
    const before = this.update ?? this.#beforeReconnecting;
    const live = this.update !== null;
    const table = (update.table ??= this.update.table);
    const me = table.players[update.seat];
    if (table.paused || table.status === "over") update.moves = [];
    this.update = update;
    this.#receivedAt = performance.now();
    this.#events = [...this.#events, ...update.events].slice(-MAX_EVENTS);
    update.events.forEach((event, index) => {
      if (event?.type === "table.left" && me?.left && event.name === me.name) {
        this.departure = event.why;
      }
      if (live && event?.type === "table.clock_warning" && event.name === me?.name) {
        toast(update.text.events[index]);
        cue("alert");
      }
    });
    if (me?.left) forgetSeat(this.token);
    else if (me && !live) {
      const seat = { code: this.code, token: this.token, name: me.name, game: table.game };
      if (me.id !== app.me?.id && this.token !== this.code) saveSeat(seat); // else the server has it
      this.#pending.outbox.resume();
    }
    if (this.lastGame && table.status !== "waiting") this.dismissLastGame();
    // The host may have scrolled down through the waiting room.
    if (before?.table.status === "waiting" && table.status === "playing") scrollTo(0, 0);
    if (update.view != null) this.view.updated(update, live);
    const chat = this.isInRoom && !live ? [...roomLog] : [];
    const addLines = () => this.addToLog([...chat, ...logLines(update, this.view)]);
    // The view rewords some events, and hides others.
    if (this.game.isLoading) this.game.load().then(addLines).then(redraw);
    else addLines();
    this.#announce(before);
    keepAwake(table.status !== "over");
  }

  /** @param {LogLine[]} lines */
  addToLog(lines) {
    this.log = [...this.log, ...lines].slice(-MAX_LOG);
  }

  /**
   * Notes that updates have stopped coming.
   * @param {TableSession["ended"]} why
   */
  end(why) {
    this.ended = why;
    if (why === "offline") return this.#pending.outbox.suspend();
    this.#pending.outbox.discard();
    keepAwake(false);
  }

  /**
   * @param {"act" | "type"} type
   * @param {{ action: unknown } | { line: string }} fields
   * @param {boolean} ahead
   */
  async #move(type, fields, ahead) {
    // A second move would answer a board that the first is about to change.
    if (this.isClosed || (this.hasPendingMove && !ahead)) return false;
    const sent = this.#pending.outbox.send(type, {
      ...fields,
      seen: ahead ? null : this.update.seq,
    });
    this.#pending.moves++;
    redraw();
    const { error, wasDelayed } = await showPending(sent);
    this.#pending.moves--;
    redraw();
    const reason = error && this.view.reword(withDisplayNames(error.message, this.update.table));
    if (error?.code === "discarded") toast("The game moved on before your move was confirmed.");
    else if (wasDelayed) toast(error ? `Your move was not made. ${reason}` : "Your move was made.");
    else if (error) toast(reason);
    return !error;
  }

  /**
   * Plays the cue for what has changed since an earlier update.
   * @param {Update | null} before
   */
  #announce(before) {
    const { update, view } = this;
    const { result } = update.table;
    /** @param {Update} each */
    const score = (each) => each.view != null && each.seat !== null && view.badge(each, each.seat);
    if (result) {
      if (before && !before.table.result) cue(result.winners.includes(update.seat) ? "win" : "end");
    } else if (isMyTurn(update) && !(before && isMyTurn(before))) cue("turn");
    else if (before && typeof score(before) === "number" && score(update) > score(before)) {
      cue("score");
    }
  }

  /** @param {string} code The next table's. */
  #carryOver(code) {
    const ending = this.game.drop_in ? { ...this.update, events: this.#events } : null;
    saveItem("carryOver", { code, log: this.log, ending });
  }

  /** Takes what the last table has left to this one. */
  takeOver() {
    /** @type {CarryOver | null} */
    const carried = loadItem("carryOver", null);
    if (carried?.code !== this.code) return;
    this.log = [...carried.log, ...this.log];
    if (!carried.ending) return;
    this.lastGame = { update: carried.ending, view: createView(this.game) };
    if (carried.ending.view != null) this.lastGame.view.updated(carried.ending, false);
  }
}

/** @param {Update} update */
const isMyTurn = ({ table, seat, waiting_on }) =>
  table.status === "playing" && !table.paused && waiting_on.includes(seat);

/**
 * Keeps the result of a drop-in game that ended while the player was away, for its next table.
 * @param {Update} ending As a spectator sees it.
 */
export function keepMissedEnding(ending) {
  const { game, players, next } = ending.table;
  const seat = players.findLastIndex((
    { id, name },
  ) => (id ? id === app.me?.id : name === app.name));
  const isKept = loadItem("carryOver", null)?.code === next;
  if (!next || seat < 0 || isKept || !app.games.get(game)?.drop_in) return;
  saveItem("carryOver", { code: next, log: [], ending: { ...ending, seat } });
  if (session?.code === next && session.update.table.status === "waiting") session.takeOver();
}

function dropSession() {
  session?.end("closed");
  session = null;
}

/** Stops following the table. Keeps a seat in an unfinished game, and frees one after the end. */
export function closeSession() {
  const { token, update, ended } = session;
  dropSession();
  if (ended) return;
  const isOver = update.table.status === "over";
  const { grace } = update.table.options;
  if (token && isOver) forgetSeat(token);
  if (token && !isOver && grace) toast(`Your seat is kept for ${formatDuration(grace)}.`);
  request(isOver && !update.table.in_room ? "leave" : "away").catch(() => {});
}

export async function giveUpSeat() {
  const { token, parentPath } = session;
  if (!(await tryRequest("leave"))) return;
  forgetSeat(token);
  dropSession();
  navigate(parentPath);
}

/** Goes to the session's screen. A replay that is open there stays, unless a game has begun. */
function showSession() {
  const path = `${session.update.seat === null ? "watch" : "table"}/${session.code}`;
  const hasResult = session.update.table.result || session.lastGame;
  // A room takes people to each game once, and to none that is over.
  const isOldNews = session.isInRoom && (hasResult || session.code === lastShown);
  lastShown = session.code;
  if (location.hash === `#/${path}`) return;
  if (hasResult && location.hash.startsWith(`#/${path}/replay/`)) return;
  const isOnTheWay = /^#\/(table|watch|queue|seat)\//.test(location.hash);
  if (isOnTheWay || !isOldNews) navigate(path, isOnTheWay || location.hash.startsWith("#/pick"));
}

/** Takes a result off the player's home screen, once it has been in front of them. */
function noteResultSeen() {
  if (!session) return;
  const { table, seat } = session.update;
  const paths = [`#/table/${table.code}`, session.isInRoom && `#/room/${room.code}`];
  const isShown = !document.hidden && paths.includes(location.hash);
  const me = table.players[seat];
  if (!isShown || !me?.id || !(table.result || me.left) || seenResult === table.code) return;
  seenResult = table.code;
  request("see_result", { code: table.code }).catch(() => (seenResult = ""));
}

let lastShown = "";
let seenResult = "";

/** @type {MessageOf<"entered"> | null} */
let entered = null;
on("entered", (message) => (entered = message));

on("streamed", (message) => {
  session?.onUpdate(wholeUpdate(message, session.update));
  redraw();
});

on("update", (update) => {
  const isNew = entered !== null;
  if (isNew) [session, entered] = [new TableSession(entered, session), null];
  const hadLastGame = session?.lastGame;
  session?.onUpdate(wholeUpdate(update, session.update));
  if (isNew && room && !session.isInRoom && !session.update.table.in_room) stepOutOfRoom();
  if (isNew || (hadLastGame && !session.lastGame)) showSession();
  noteResultSeen();
  redraw();
});

onRoomChat((lines) => session?.isInRoom && session.addToLog(lines));
document.addEventListener("visibilitychange", noteResultSeen);

on("queued", dropSession);
on("dropped", () => session && !session.ended && session.end("offline"));

on("exited", ({ code, message }) => {
  if (!session) {
    toast(message ?? "You are no longer in the queue.");
    return navigate("home", true);
  }
  const { table, seat } = session.update;
  session.end(code === "displaced" ? code : "closed");
  if (code !== "displaced" && !table.players[seat]?.left && !table.result) {
    const wasRemoved = code === "not_found" && seat !== null && table.status === "waiting";
    session.closedBecause = wasRemoved
      ? "You were removed from the table before the game began."
      : message ?? "You are no longer at that table.";
  }
  redraw();
});

setInterval(() => {
  const isTimed = session?.update.time_left_s != null || session?.update.timers;
  if (isTimed && !session.ended && !isOffline()) redraw();
}, TICK_MS);
