// Runs the spectators in a worker thread, so that reading for them does not delay the players.
// Sent a table's code, they watch it; sent a cell, they wait to see it marked. Then it replies.
const { parentPort, workerData: { url, count } } = require("node:worker_threads");
const { connect, inBatches } = require("./connection.cjs");

const connecting = inBatches(Array(count).fill(`${url}/ws`), async (url) => {
  const spectator = await connect(url);
  spectator.send({ type: "text", boards: [] });
  return spectator;
});

parentPort.on("message", async ({ code, cell }) => {
  const spectators = await connecting;
  if (code) { for (const each of spectators) each.send({ type: "watch", code }); }
  const test = code ? (m) => m.table?.code === code : (m) => m.view?.cells[cell];
  await Promise.all(spectators.map((each) => each.inbox.take(test)));
  parentPort.postMessage("done");
});
