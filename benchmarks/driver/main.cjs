// Runs one workload against a server on this machine. Its argument and its output are JSON objects.
const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");
const { Worker } = require("node:worker_threads");
const { inBatches } = require("./connection.cjs");
const { Meter, residentKib, busBytes } = require("./meter.cjs");
const protocols = require("./protocols.cjs");

const DRAWN_GAME = [0, 1, 2, 4, 3, 5, 7, 6, 8];
const SETTLE_MS = 150;
const PAUSE_MS = 20;

const { workload, protocol, port, processes, matches, spectators, seconds } = JSON.parse(
  process.argv[2],
);
const url = `ws://127.0.0.1:${port}`;
const tables = Array.from({ length: matches }, (_, number) => protocols[protocol](url, number));

const seatAll = (some) => inBatches(some, (table) => table.seat());
const leaveAll = (some) => Promise.all(some.map((table) => table.leave()));

// Repeats `work` until time is up, and at least once. No match is in flight when it returns.
async function repeatedly(work) {
  const stopAt = performance.now() + seconds * 1000;
  do await work(); while (performance.now() < stopAt);
}

class Games extends Meter {
  latencies = [];

  async play(table, afterMove) {
    for (const [n, cell] of DRAWN_GAME.entries()) {
      const sent = performance.now();
      this.latencies.push((await table.move(n, cell)) - sent);
      if (afterMove) await afterMove(cell);
    }
  }

  async playAll(some) {
    await sleep(SETTLE_MS);
    await this.during(() => Promise.all(some.map((table) => this.play(table))));
  }

  report() {
    const sorted = Float64Array.from(this.latencies).sort(), moves = sorted.length;
    const at = (share) => sorted[Math.floor(moves * share)];
    return {
      moves_per_s: moves / this.ms * 1000,
      p50_ms: at(0.5),
      p99_ms: at(0.99),
      ...this.per(moves),
    };
  }
}

const workloads = {
  // Measures moves alone; seating and leaving are not timed.
  async moves(games) {
    await repeatedly(async () => {
      await seatAll(tables);
      await games.playAll(tables);
      await leaveAll(tables);
    });
    return games.report();
  },

  // Measures whole matches; connecting, seating and leaving are charged to the moves.
  async cycle(games) {
    await games.during(async () => {
      await Promise.all(tables.map((table) =>
        repeatedly(async () => {
          await table.seat();
          await games.play(table);
          await table.leave();
        })
      ));
      await sleep(SETTLE_MS); // the server is still closing the last players' seats
    });
    games.ms -= SETTLE_MS;
    return games.report();
  },

  // Measures memory per player. Needs a fresh server: memory freed earlier would hide the growth.
  async seated(games) {
    await seatAll(tables.slice(0, 1)); // so that lazily loaded code is in the baseline
    await new Games({}).play(tables[0]);
    await tables[0].leave();
    const before = residentKib(processes);
    await seatAll(tables);
    await sleep(SETTLE_MS);
    const kib = (residentKib(processes) - before) / (2 * matches);
    // Of the peer only the memory is wanted, and its client is slow.
    await games.playAll(protocol === "colyseus" ? tables.slice(0, 50) : tables);
    return { kib, ...games.report() };
  },

  // Measures one table with spectators. A move waits until every spectator has seen the last.
  async watched(games) {
    const watchers = new Worker(`${__dirname}/spectators.cjs`, {
      workerData: { url, count: spectators },
    });
    async function instruct(message) {
      watchers.postMessage(message);
      await once(watchers, "message");
      await sleep(PAUSE_MS);
    }
    let bytes = 0;
    await repeatedly(async () => {
      await instruct({ code: await tables[0].seat() });
      const before = await busBytes(port);
      await games.during(() => games.play(tables[0], (cell) => instruct({ cell })));
      bytes += await busBytes(port) - before;
      await tables[0].leave();
    });
    return { bus_bytes: bytes / games.latencies.length, ...games.report() };
  },

  async idle(meter) {
    await meter.during(() => sleep(seconds * 1000));
    return meter.per(meter.ms / 1000);
  },
};

inBatches(tables, (table) => table.prepare?.()).then(async () => {
  const result = await workloads[workload](new Games(processes));
  console.log(JSON.stringify(result));
  process.exit(0);
});
