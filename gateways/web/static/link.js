// The websocket: requests that are answered, messages that are not asked for, and reconnecting.

const MAX_RETRY_MS = 3000;
const PING_MS = 20_000;
const PATIENCE_MS = 6000;
const BUSY_PATIENCE_MS = 50_000; // a ping waits behind other requests, and an upload can be slow

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

const listeners = new Map();
const pending = new Map();
const offline = () =>
  new Refusal({ code: "offline", message: "Not connected. Try again in a moment." });
let socket = null;
let prepare = null;
let isPrepared = false;
let lastId = 0;
let failures = 0;
let retry = null;

/** Hear the server's messages of a type; `dropped` is the link's own. */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

export const ask = (type, fields) => (isPrepared ? send(type, fields) : Promise.reject(offline()));

function send(type, fields = {}) {
  if (socket?.readyState !== WebSocket.OPEN) return Promise.reject(offline());
  const id = ++lastId;
  socket.send(JSON.stringify({ type, id, ...fields }));
  return new Promise((resolve, reject) => pending.set(id, { resolve, reject }));
}

/** On each connection, nothing else is asked until `first(send)` has succeeded. */
export function connect(first) {
  prepare = first;
  open();
  setInterval(probe, PING_MS);
  addEventListener("online", probe);
  document.addEventListener("visibilitychange", () => document.hidden || probe());
}

function drop() {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  isPrepared = false;
  for (const { reject } of pending.values()) reject(offline());
  pending.clear();
  retry = setTimeout(
    open,
    Math.min(MAX_RETRY_MS, 250 * 2 ** failures++) * (0.5 + Math.random() / 2),
  );
  tell({ type: "dropped" });
}

function open() {
  clearTimeout(retry);
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.onclose = () => {
    if (failures) reloadIfLockedOut();
    drop();
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    const request = pending.get(message.id);
    pending.delete(message.id);
    if (message.type === "ok") failures = 0;
    if (message.type === "hello") greet(message);
    else if (!request) tell(message);
    else if (message.type === "error") request.reject(new Refusal(message));
    else request.resolve(message.result);
  };
}

async function greet(hello) {
  try {
    await prepare(send);
  } catch {
    return drop();
  }
  isPrepared = true;
  tell(hello);
}

// A websocket does not say why it was refused. If for a new password, the page will ask for it.
async function reloadIfLockedOut() {
  const page = await fetch("/", { method: "HEAD" }).catch(() => null);
  if (page?.status === 401) location.reload();
}

function tell(message) {
  for (const listener of listeners.get(message.type) ?? []) listener(message);
}

// After a sleep or a change of network, a dead socket can look open for minutes.
function probe() {
  if (!socket) return open();
  const probed = socket;
  const giveUp = () => socket === probed && drop();
  const timer = setTimeout(giveUp, pending.size ? BUSY_PATIENCE_MS : PATIENCE_MS);
  const isAlive = () => clearTimeout(timer);
  if (probed.readyState === WebSocket.CONNECTING) probed.addEventListener("open", isAlive);
  else send("ping").then(isAlive, giveUp);
}
