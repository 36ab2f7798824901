"""The rows that compare today's server with the first release, taken from git history."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from gamenight.runtime.process import run

from .bench import RELEASE, SETUPS, Bench, Setup
from .isolation.browser import Browser, new_key, open_browser
from .isolation.rummy import PREFERRED
from .report import Measurement
from .servers import Figures, Server

RUMMY_TABLES = 20
RUMMY_MOVES = 100  # at each table
TABOO_PLAYERS = 20
CLUES = 500

Seat = Callable[[int], Awaitable[list[Browser]]]  # connects so many new players
Play = Callable[[], Awaitable[int]]  # returns how many moves it made


def footprint(bench: Bench) -> Iterator[Measurement]:
    def trial(setup: Setup) -> Figures:
        with bench.fresh(setup) as server:
            time.sleep(1)
            return {"ms": 1000 * server.start_s, "MiB": _pss_kib(server) / 1024}

    ours, old = SETUPS["default"], RELEASE._replace(options=())
    for setup in (ours, old):
        trial(setup)  # so that both have compiled their modules
    found = bench.medians({each: partial(trial, each) for each in (ours, old)})
    for unit, measure in {"MiB": "An idle server's memory", "ms": "Time to `ready`"}.items():
        figure, baseline = found[ours][unit], found[old][unit]
        yield Measurement(measure, "default engines", unit, figure, old.label, baseline, 0.5)


def games(bench: Bench) -> Iterator[Measurement]:
    ours = SETUPS["ws"]
    rows = {"CPU per move of Rummy": _rummy, "CPU per clue, typed Taboo for 20": _taboo}
    for measure, prepare in rows.items():
        found = bench.medians(
            {each: partial(_cpu_per_move, bench, each, prepare) for each in (ours, RELEASE)}
        )
        figure, baseline = found[ours]["us"], found[RELEASE]["us"]
        yield Measurement(measure, ours.label, "µs", figure, RELEASE.label, baseline, 0.5)


def _cpu_per_move(
    bench: Bench, setup: Setup, prepare: Callable[[Seat], Awaitable[Play]]
) -> Figures:
    server = bench.warm(setup)

    async def measure() -> Figures:
        async with AsyncExitStack() as stack:

            async def seat(count: int) -> list[Browser]:
                opening = partial(open_browser, server.port, as_released=setup is RELEASE)
                return [await stack.enter_async_context(opening(f"P{n}")) for n in range(count)]

            play = await prepare(seat)
            before = _cpu_us(server)
            moves = await play()
            return {"us": (_cpu_us(server) - before) / moves}

    return run(measure())


async def _rummy(seat: Seat) -> Play:
    tables = [await seat(2) for _ in range(RUMMY_TABLES)]
    for host, guest in tables:
        await host.create("rummy", seats=2, target=5000, deals=1000)
        await guest.request("join", code=host.code)

    async def play_table(players: list[Browser]) -> int:
        for _ in range(RUMMY_MOVES):
            while not (due := [each for each in players if each.update["moves"]]):
                await asyncio.sleep(0.001)
            moves = due[0].update["moves"]
            await due[0].act(next(m for kind in PREFERRED for m in moves if m["type"] == kind))
        return RUMMY_MOVES

    async def play() -> int:
        return sum(await asyncio.gather(*map(play_table, tables)))

    return play


async def _taboo(seat: Seat) -> Play:
    host, *guests = players = await seat(TABOO_PLAYERS)
    await host.create("taboo", mode="typed", seconds=300)
    for guest in guests:
        await guest.request("join", code=host.code)
    await host.request("start")
    giver = players[host.update["view"]["turn"]["cluegiver"]]
    await giver.until(lambda: any(move["type"] == "begin" for move in giver.update["moves"]))
    await giver.act(next(move for move in giver.update["moves"] if move["type"] == "begin"))
    await giver.until(lambda: any(move["type"] == "skip" for move in giver.update["moves"]))
    card = next(move["card"] for move in giver.update["moves"] if move["type"] == "skip")

    async def play() -> int:
        for _ in range(CLUES):
            clue = {"type": "clue", "card": card, "text": "xqz"}
            await giver.request("act", action=clue, key=new_key())
        await host.until(lambda: host.events["clued"] == CLUES)
        return CLUES

    return play


def _cpu_us(server: Server) -> float:
    threads = (each for pid in server.processes.values() for each in _proc(pid, "task").iterdir())
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1000


def _pss_kib(server: Server) -> int:
    """The proportional set size, which counts a shared page once."""
    rollups = (_proc(pid, "smaps_rollup").read_text() for pid in server.processes.values())
    return sum(int(re.findall(r"\nPss: +(\d+)", rollup)[0]) for rollup in rollups)


def _proc(pid: int, name: str) -> Path:
    return Path(f"/proc/{pid}/{name}")
