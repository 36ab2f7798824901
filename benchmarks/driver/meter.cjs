// Measures a server's CPU, memory and bus traffic on Linux. `processes` maps names to pids.
const fs = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const read = (path) => fs.readFileSync(path, "utf8");

// A process's CPU time, read from the scheduler: the 10 ms ticks of /proc/PID/stat are too coarse.
const cpuUs = (pid) =>
  sum(
    fs.readdirSync(`/proc/${pid}/task`)
      .map((thread) => parseInt(read(`/proc/${pid}/task/${thread}/schedstat`))),
  ) / 1000;

// Adds up the CPU time and the elapsed time of the work passed to `during`.
class Meter {
  ms = 0;
  us = {};

  constructor(processes) {
    this.processes = Object.entries(processes);
  }

  async during(work) {
    const before = this.processes.map(([, pid]) => cpuUs(pid)), began = performance.now();
    await work();
    this.ms += performance.now() - began;
    this.processes.forEach(([name, pid], i) => {
      this.us[name] = (this.us[name] ?? 0) + cpuUs(pid) - before[i];
    });
  }

  // Microseconds of CPU for each of `count` things: in all, and by process.
  per(count) {
    const each = Object.entries(this.us).map(([name, us]) => [`cpu_us:${name}`, us / count]);
    return { cpu_us: sum(Object.values(this.us)) / count, ...Object.fromEntries(each) };
  }
}

const residentKib = (processes) =>
  sum(
    Object.values(processes)
      .map((pid) => Number(read(`/proc/${pid}/smaps_rollup`).match(/\nRss: +(\d+)/)[1])),
  );

// The bytes that the web gateway has received from the bus. It reports them once a second.
async function busBytes(port) {
  await sleep(1100);
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  return Number(metrics.match(/bus_received_bytes_total\{.*role="web".*\} (\S+)/)[1]);
}

module.exports = { Meter, residentKib, busBytes };
