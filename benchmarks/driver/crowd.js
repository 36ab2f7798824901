// Spectators, in a thread of their own, so that reading for them does not delay the players' clocks.
// Given a table's code they watch it; given a cell they wait to see it marked. Each order is answered.
const { parentPort, workerData: { url, count } } = require('worker_threads');
const { connect, inBatches } = require('./line');

const connecting = inBatches(Array(count).fill(`${url}/ws`), connect);

parentPort.on('message', async ({ code, cell }) => {
  const crowd = await connecting;
  if (code) for (const each of crowd) each.send({ type: 'watch', code });
  const test = code ? (m) => m.table?.code === code : (m) => m.view?.cells[cell];
  await Promise.all(crowd.map((each) => each.inbox.take(test)));
  parentPort.postMessage('done');
});
