"""One run of the simulation. All that happens in it follows from its seed."""

import asyncio
import hashlib
import logging
import pickle
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

import msgspec
from faults.checker import check
from faults.players import crowd
from simulation.cluster import SimulatedCluster
from simulation.dice import Dice
from simulation.loop import Process, SimulatedLoop

from gamenight.runtime.workers import WorkerPool

EVERY_S = 0.4  # between the faults that strike a whole process or connection, on average
ENDING_S = 600  # without faults, for every game to end


@dataclass
class Report:
    problems: list[str]
    faults: Counter
    games: int
    commands: int
    seconds: float  # on the fake clock
    digest: str  # of what the players were told, and when


def simulate(seed, path, games):
    """Has a crowd play so many games under faults, on a new store at a path."""
    loop = SimulatedLoop()
    with _determined_by(seed, loop), asyncio.Runner(loop_factory=lambda: loop) as runner:
        return runner.run(_run(seed, path, games))


async def _run(seed, path, games):
    loop, dice = asyncio.get_running_loop(), Dice(seed)
    cluster, began_at = SimulatedCluster(path, dice), loop.time()
    loop.set_exception_handler(lambda _, what: cluster.failures.append(what.get("exception", what)))

    async def play():
        async with crowd(cluster, seed, parties=4, games=games, ending_s=ENDING_S) as ledger:
            while ledger.games < games and loop.time() < began_at + 4 * games:
                await asyncio.sleep(dice.random.expovariate(1 / EVERY_S))
                _strike(cluster, dice)
            dice.is_calm = True
        return ledger

    supervisor = asyncio.create_task(cluster.supervise())
    ledger = await Process("players").start(play())
    seconds = loop.time() - began_at
    supervisor.cancel()
    for process in cluster.processes:
        process.crash()
    await asyncio.sleep(10)  # for every freeze to end
    if cluster.failures:
        raise ExceptionGroup(f"with seed {seed}", cluster.failures)
    told = [(f.code, f.updates, [a.answered_at for a in f.asked]) for f in ledger.followers]
    digest = hashlib.sha256(msgspec.json.encode(told)).hexdigest()
    counts = dice.counts, ledger.games, len(ledger.asked()), seconds
    return Report(check(cluster, ledger), *counts, digest)


def _strike(cluster, dice):
    random, loop = dice.random, asyncio.get_running_loop()
    fault = random.choice(["crash", "crash", "freeze", "connection stalled"])
    for_s = random.choice([random.random(), random.random(), random.uniform(3, 8)])
    connections = [each for port in cluster.ports for each in port.connections.values()]
    process = random.choice(cluster.processes)
    if fault == "connection stalled":
        if not connections:
            return
        random.choice(connections).stall(for_s)
    elif process is None or process.is_dead or process.is_frozen:
        return
    elif fault == "crash":
        process.crash()
    else:
        process.freeze()
        loop.call_later(for_s, process.thaw)
    dice.counts[fault] += 1


@contextmanager
def _determined_by(seed, loop):
    """Replaces the clocks, the system's randomness, and worker processes."""
    entropy = Random(f"entropy {seed}")

    async def run_here(_pool, _group, function, *arguments):
        await asyncio.sleep(0.01)
        value = function(*pickle.loads(pickle.dumps(arguments)))
        return msgspec.msgpack.decode(msgspec.msgpack.encode(value))

    stand_ins = {
        "time.monotonic": loop.time,
        "time.time": loop.time,
        "time.thread_time": loop.time,
        "os.urandom": entropy.randbytes,
        "random._urandom": entropy.randbytes,
        "gamenight.services.bots.turn.Random": lambda: Random(entropy.random()),
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(patch(name, stand_in))
        stack.enter_context(patch.object(WorkerPool, "run", run_here))
        stack.callback(logging.disable, logging.NOTSET)
        logging.disable(logging.ERROR)  # each failed commit is logged
        yield
