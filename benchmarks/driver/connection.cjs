// A websocket client for the load driver. An error or an unexpected close ends the run.
const { once } = require("node:events");
const WebSocket = require("ws");

// A queue of received messages. `take(test)` drops messages until one passes, and resolves to
// [message, time of arrival].
class Inbox {
  queue = [];
  waiter = null;

  put(message) {
    this.queue.push([message, performance.now()]);
    this.deliver();
  }

  take(test) {
    return new Promise((resolve) => {
      this.waiter = { test, resolve };
      this.deliver();
    });
  }

  deliver() {
    while (this.waiter && this.queue.length) {
      const entry = this.queue.shift();
      if (!this.waiter.test(entry[0])) continue;
      this.waiter.resolve(entry);
      this.waiter = null;
    }
  }
}

// `parse` turns a frame into a message, or into nothing to drop it.
async function connect(url, headers = {}, parse = (data, _socket) => JSON.parse(data)) {
  const socket = new WebSocket(url, { perMessageDeflate: false, headers }), inbox = new Inbox();
  const dropped = (code) => {
    throw new Error(`the server closed a connection (${code})`);
  };
  socket.on("close", dropped).on("message", (data) => {
    const message = parse(data, socket);
    if (!message) return;
    if (message.type === "error") throw new Error(`the server said ${data}`);
    inbox.put(message);
  });
  await once(socket, "open");
  return {
    inbox,
    socket,
    send: (message) => socket.send(JSON.stringify(message)),
    close() {
      socket.off("close", dropped).close();
      return once(socket, "close");
    },
  };
}

// Maps `work` over `items` fifty at a time, so that no listen queue overflows.
async function inBatches(items, work) {
  const results = [];
  for (let i = 0; i < items.length; i += 50) {
    results.push(...await Promise.all(items.slice(i, i + 50).map(work)));
  }
  return results;
}

async function post(url, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url.replace("ws", "http"), {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.json();
}

module.exports = { Inbox, connect, inBatches, post };
