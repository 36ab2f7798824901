// The websocket client: sends requests, dispatches pushed messages and reconnects.

/** @import { Message, MessageOf, Send } from "#types" */

const MAX_RETRY_MS = 3000;
const CHECK_MS = 200;
const SILENCE_MS = 2200; // the server sends a beat every second
const GIVE_UP_MS = 4000;
const SLOW_GIVE_UP_MS = 20_000;
const LARGE_REPLIES = ["replay", "resume", "watch"]; // on a slow link, beats wait behind them

/** The server's refusal of a request, or with the code `offline`, a missing connection. */
export class RequestError extends Error {
  /** @param {{ code: string, message: string }} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @type {Map<Message["type"], Function[]>} */
const listeners = new Map();
/** @type {Map<unknown, { type: string, resolve(result: unknown): void, reject(error: Error): void }>} */
const pending = new Map();
const offline = () =>
  new RequestError({ code: "offline", message: "Not connected. Try again in a moment." });
/** @type {WebSocket | null} */
let socket = null;
/** @type {(send: Send) => Promise<void>} */
let prepare = null;
let isPrepared = false;
let lastId = 0;
let failures = 0;
/** @type {number} */
let retryTimer = null;
let url = "";
let heardAt = 0;
let checkedAt = 0;
let isSilent = false;

/**
 * Adds a listener for a type of pushed message, or for `dropped`, a lost connection, or for
 * `silence`, when one that is still open stops or starts answering.
 * @template {Message["type"]} T
 * @param {T} type
 * @param {(message: MessageOf<T>) => unknown} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/**
 * Sends a request and resolves to its result. Rejects with a `RequestError`.
 * @type {Send}
 */
export function request(type, ...fields) {
  return isPrepared ? send(type, ...fields) : Promise.reject(offline());
}

/** @type {Send} */
function send(type, ...[fields]) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.reject(offline());
  const id = ++lastId;
  socket.send(JSON.stringify({ type, id, ...fields }));
  return new Promise((resolve, reject) => pending.set(id, { type, resolve, reject }));
}

/**
 * Connects, and stays connected. On each connection, `setUp` runs before any other request.
 * @param {(send: Send) => Promise<void>} setUp
 */
export function connect(setUp, path = "/ws") {
  prepare = setUp;
  url = location.origin.replace("http", "ws") + path;
  open();
  setInterval(checkConnection, CHECK_MS);
  addEventListener("online", retryNow);
  document.addEventListener("visibilitychange", () => document.hidden || retryNow());
}

function retryNow() {
  if (socket?.readyState === WebSocket.CONNECTING && failures) reconnect();
  if (!socket) open();
}

function reconnect() {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  isPrepared = false;
  for (const { reject } of pending.values()) reject(offline());
  pending.clear();
  retryTimer = setTimeout(
    open,
    Math.min(MAX_RETRY_MS, 250 * 2 ** failures++) * (0.5 + Math.random() / 2),
  );
  emit({ type: "dropped" });
  setSilent(false);
}

function open() {
  clearTimeout(retryTimer);
  socket = new WebSocket(url);
  heardAt = performance.now();
  socket.onclose = () => {
    if (failures) reloadIfLockedOut();
    reconnect();
  };
  socket.onmessage = ({ data }) => {
    heardAt = performance.now();
    setSilent(false);
    /** @type {Message & { id?: unknown }} */
    const message = JSON.parse(data);
    const waiter = pending.get(message.id);
    pending.delete(message.id);
    if (message.type === "ok") failures = 0;
    if (message.type === "hello") onHello(message);
    else if (!waiter) emit(message);
    else if (message.type === "error") waiter.reject(new RequestError(message));
    else if (message.type === "ok") waiter.resolve(message.result);
  };
}

/** @param {MessageOf<"hello">} hello */
async function onHello(hello) {
  try {
    await Promise.all([send("configure", { heartbeat: true, requeue: false }), prepare(send)]);
  } catch {
    return reconnect();
  }
  isPrepared = true;
  emit(hello);
}

// A websocket does not say why it was refused. If for a new password, the page will ask for it.
async function reloadIfLockedOut() {
  const status = await fetch("/", { method: "HEAD" }).then(({ status }) => status, () => 0);
  if (status === 401) location.reload();
}

/** @param {Message} message */
function emit(message) {
  for (const listener of listeners.get(message.type) ?? []) listener(message);
}

/** @param {boolean} silent */
function setSilent(silent) {
  if (silent === isSilent) return;
  isSilent = silent;
  emit({ type: "silence", isSilent });
}

// After a sleep or a change of network, a dead socket looks open. Only the missing beats tell.
function checkConnection() {
  // Up to the last check, not to now: if the page was frozen, messages may be waiting to be read.
  const silentMs = checkedAt - heardAt;
  checkedAt = performance.now();
  if (!socket || silentMs < SILENCE_MS) return;
  setSilent(true);
  // Every fifth attempt is patient too, or a very slow link would never connect.
  const mayBeSlow = failures % 5 === 4 ||
    [...pending.values()].some(({ type }) => LARGE_REPLIES.includes(type));
  if (silentMs >= (mayBeSlow ? SLOW_GIVE_UP_MS : GIVE_UP_MS)) reconnect();
}
