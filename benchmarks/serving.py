"""The rows that load a server through its websockets."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .bench import BOARDGAME, PEER, RELEASE, SETUPS, Bench, Setup
from .report import Measurement
from .servers import Figures

MATCHES = 500
FEW_PLAYERS, MANY_PLAYERS = 1000, 10_000
SPECTATORS = 1000


def moves(bench: Bench) -> Iterator[Measurement]:
    return _cpu_per_move(bench, "moves", f"CPU per move, {MATCHES} matches", 1.5, 1.8)


def cycle(bench: Bench) -> Iterator[Measurement]:
    measure = "CPU per move, with connecting, seating and leaving"
    return _cpu_per_move(bench, "cycle", measure, 1.2, 1.2)


def _cpu_per_move(
    bench: Bench, workload: str, measure: str, one_engine: float, more_engines: float
) -> Iterator[Measurement]:
    """The last two are the targets, as ratios to Colyseus."""
    setups = bench.setups(*SETUPS)
    found = bench.beside_peer([*setups, BOARDGAME, RELEASE], workload, matches=MATCHES)
    for setup in setups:
        ours, target = found[setup], one_engine if setup.options else more_engines
        peer = PEER.label, found[PEER]["cpu_us"]
        yield Measurement(measure, setup.label, "µs", ours["cpu_us"], *peer, target, cpu=ours)
    for other in (BOARDGAME, RELEASE):
        figure, baseline = found[setups[0]]["cpu_us"], found[other]["cpu_us"]
        yield Measurement(measure, setups[0].label, "µs", figure, other.label, baseline, 1)


def postgres(bench: Bench) -> Iterator[Measurement]:
    if not bench.postgres:
        return
    sqlite = SETUPS["ws"]
    setups = [
        Setup(f"`/ws`, PostgreSQL, {engines}", "ws", (f"--engines={engines[0]}",), True)
        for engines in ("1 engine", "2 engines")
    ]
    found = bench.medians(
        {each: partial(bench.drive, each, "moves", matches=MATCHES) for each in [sqlite, *setups]}
    )
    for setup in setups:
        figure, baseline = found[setup]["moves_per_s"], found[sqlite]["moves_per_s"]
        measure = f"Moves a second, {MATCHES} matches"
        yield Measurement(measure, setup.label, "", figure, "SQLite", baseline, 0.5, at_least=True)


def lone(bench: Bench) -> Iterator[Measurement]:
    def trial(setup: Setup) -> Figures:
        figures = bench.drive(setup, "cycle", share=0.5)
        fsync_ms = _fsync_ms(bench.folder, figures["p50_ms"] / 1000)
        return {"ms": figures["p50_ms"] - fsync_ms, "fsync_ms": fsync_ms}

    setups = bench.setups("ws", "default")
    found = bench.medians({each: partial(trial, each) for each in [RELEASE, *setups]})
    old = found.pop(RELEASE)["ms"]
    for setup, ours in found.items():
        measure = f"Median latency of a lone move, less an fsync of {ours['fsync_ms']:.2f} ms"
        yield Measurement(measure, setup.label, "ms", ours["ms"], RELEASE.label, old, 0.5)


def _fsync_ms(folder: Path, pause_s: float) -> float:
    """The cheapest that a commit can be: one page, written over in place.

    At the pace of the moves, since a disk that is kept busy answers sooner.
    """
    times = []
    with tempfile.TemporaryFile(dir=folder) as file:
        for _ in range(51):
            time.sleep(pause_s)
            os.pwrite(file.fileno(), os.urandom(4096), 0)
            began_at = time.perf_counter()
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - began_at)
    return 1000 * statistics.median(times)


def seated(bench: Bench) -> Iterator[Measurement]:
    def trial(setup: Setup) -> Figures:
        with bench.fresh(setup) as server:
            return server.drive(setup.protocol, "seated", matches=MANY_PLAYERS // 2)

    setups = bench.setups("ws")
    found = bench.medians(
        {(each, MANY_PLAYERS): partial(trial, each) for each in [PEER, *setups]}
        | {
            (each, FEW_PLAYERS): partial(bench.drive, each, "moves", 0, matches=FEW_PLAYERS // 2)
            for each in setups
        }
    )
    for setup in setups:
        many, few = found[setup, MANY_PLAYERS], found[setup, FEW_PLAYERS]
        measure, peer = f"{MANY_PLAYERS:,} seated players", found[PEER, MANY_PLAYERS]["kib"]
        yield Measurement(
            f"{measure}: memory each", setup.label, "KiB", many["kib"], PEER.label, peer, 1
        )
        cpu = (many["cpu_us"], f"{FEW_PLAYERS:,} players", few["cpu_us"])
        yield Measurement(f"{measure}: CPU per move", setup.label, "µs", *cpu, 1.3, cpu=many)


def watched(bench: Bench) -> Iterator[Measurement]:
    setups = [each for each in bench.setups("ws", "default") if each.protocol == "ws"]
    found = bench.medians(
        {
            (each, count): partial(bench.drive, each, "watched", share, spectators=count)
            for each in setups
            for count, share in ((0, 0.25), (1, 0), (SPECTATORS, 1))
        }
    )
    for setup in setups:
        nobody, one, crowd = (found[setup, count] for count in (0, 1, SPECTATORS))
        measure = f"{SPECTATORS:,} spectators"
        # Heartbeats are in both counts, and more of them in the slower game.
        size = (crowd["bus_bytes"], "1 spectator", one["bus_bytes"])
        yield Measurement(f"{measure}: bus to gateway, per move", setup.label, "bytes", *size, 1.25)
        latency = (crowd["p50_ms"], "none", nobody["p50_ms"])
        yield Measurement(f"{measure}: players' median latency", setup.label, "ms", *latency, 2)


def idle(bench: Bench) -> Iterator[Measurement]:
    for setup in bench.setups("ws", "default"):
        with bench.fresh(setup) as server:
            # Whole seconds, because that is how often the processes beat.
            trial = partial(server.drive, setup.protocol, "idle", max(1, round(bench.seconds)))
            ours = bench.medians({setup: trial})[setup]
        figure = ours["cpu_us"] / 1000
        yield Measurement(
            "Idle CPU per second", setup.label, "ms", figure, "1% of a core", 10, 1, cpu=ours
        )
