// The websocket client: sends requests, dispatches pushed messages and reconnects.

/** @import { Message, MessageOf, Send } from "#types" */

const MAX_RETRY_MS = 3000;
const PING_MS = 20_000;
const PING_TIMEOUT_MS = 6000;
const BUSY_PING_TIMEOUT_MS = 50_000; // a ping can wait behind a slow upload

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
/** @type {Map<unknown, { resolve(result: unknown): void, reject(error: Error): void }>} */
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

/**
 * Adds a listener for a type of pushed message, or for `dropped`, a lost connection.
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
  return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
}

/**
 * Connects, and stays connected. On each connection, `setUp` runs before any other request.
 * @param {(send: Send) => Promise<void>} setUp
 */
export function connect(setUp) {
  prepare = setUp;
  open();
  setInterval(checkConnection, PING_MS);
  addEventListener("online", checkConnection);
  document.addEventListener("visibilitychange", () => document.hidden || checkConnection());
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
}

function open() {
  clearTimeout(retryTimer);
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.onclose = () => {
    if (failures) reloadIfLockedOut();
    reconnect();
  };
  socket.onmessage = ({ data }) => {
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
    await prepare(send);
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

// Pings the server, since after a sleep or a change of network a dead socket can look open.
function checkConnection() {
  if (!socket) return open();
  const checked = socket;
  const onTimeout = () => socket === checked && reconnect();
  const timer = setTimeout(onTimeout, pending.size ? BUSY_PING_TIMEOUT_MS : PING_TIMEOUT_MS);
  const isAlive = () => clearTimeout(timer);
  if (checked.readyState === WebSocket.CONNECTING) checked.addEventListener("open", isAlive);
  else send("ping").then(isAlive, onTimeout);
}
