// Measures a server's CPU, memory and bus traffic on Linux. `processes` maps names to pids.
const fs = require("node:fs");
const { execFileSync } = require("node:child_process");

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

// The bytes that a process has received on its connections to the bus.
function busBytes(pid, port) {
  const filter = `dport = :${port} or dport = :${port + 1}`;
  const sockets = execFileSync("ss", ["-tinpHO", filter], { encoding: "utf8" }).split("\n");
  return sum(
    sockets.filter((line) => line.includes(`pid=${pid},`))
      .map((line) => Number(line.match(/bytes_received:(\d+)/)?.[1] ?? 0)),
  );
}

module.exports = { Meter, residentKib, busBytes };
