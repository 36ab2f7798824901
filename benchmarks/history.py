"""The rows that compare a store of many games and players with one of next to none."""

import asyncio
import os
import select
import signal
import sqlite3
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from gamenight import Client, Seat, connect
from gamenight.bus.data_dir import DataDir
from gamenight.core.codes import derive_code
from gamenight.runtime.process import run

from .bench import Bench
from .report import Measurement
from .servers import Figures, Gamenight

GAMES = 100_000
OPEN_TABLES = 20  # enough that the engine that is killed has some
WIN = (0, 3, 1, 4, 2)
MEASURES = {"start_ms": "start-up", "list_ms": "listing", "failover_ms": "failover"}


def store(bench: Bench) -> Iterator[Measurement]:
    empty, full = bench.new_folder(), bench.new_folder()
    for data in (empty, full):
        with Gamenight(data) as server:
            run(_play_as_a_player(server))
    _multiply(DataDir(full).store, GAMES)
    found = bench.medians({data: partial(_trial, data) for data in (empty, full)})
    for name, what in MEASURES.items():
        measure, setup = f"{GAMES:,} finished games: {what}", "default engines"
        yield Measurement(measure, setup, "ms", found[full][name], "empty", found[empty][name], 1.5)


def home(bench: Bench) -> Iterator[Measurement]:
    stores = {copies: bench.new_folder() for copies in (10, GAMES)}
    for copies, data in stores.items():
        with Gamenight(data) as server:
            run(_play_as_a_player(server))
        _multiply(DataDir(data).store, copies)
    found = bench.medians({copies: partial(_home_trial, data) for copies, data in stores.items()})
    measure, times = (
        f"{GAMES:,} players and games: home screen",
        [each["ms"] for each in found.values()],
    )
    yield Measurement(measure, "default engines", "ms", times[1], "ten", times[0], 1.5)


async def _play_as_a_player(server: Gamenight) -> None:
    async with connect(data=server.data) as client:
        for seat in await _play(await client.create_player("Ann"), client, WIN):
            await seat.leave()  # or every copy would be loaded for its players' grace period


async def _play(player: Client, opponent: Client, cells: Sequence[int]) -> list[Seat]:
    seats = [await player.create("tictactoe")]
    seats.append(await opponent.join(seats[0].code, "Bob"))
    for turn, cell in enumerate(cells):
        await seats[turn % 2].act({"type": "mark", "cell": cell})
    return seats


def _home_trial(data: Path) -> Figures:
    with Gamenight(data) as server:
        return run(_time_home(server))


async def _time_home(server: Gamenight) -> Figures:
    async with connect(data=server.data) as client:
        player = await client.create_player("Cy")
        await player.create_club("Family")
        for cells in (WIN, WIN[:2]) * 3:
            await _play(player, client, cells)
        times = []
        for _ in range(301):
            began_at = time.perf_counter()
            me = await player.me()
            times.append(time.perf_counter() - began_at)
    if (len(me.tables), len(me.results), len(me.clubs)) != (3, 3, 1):
        raise SystemExit("The home screen lacks some of its player's games.")
    return {"ms": 1000 * statistics.median(times)}


def _multiply(path: Path, copies: int) -> None:
    """Copies the rows of the store's one game under new codes, and its player's under new ids."""
    codes = sorted({derive_code(b"%d" % number) for number in range(copies)})
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size = -500000")
        db.execute("CREATE TEMP TABLE copies (code TEXT)")
        db.executemany("INSERT INTO copies VALUES (?)", [(code,) for code in codes])
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'").fetchall():
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            if "code" in columns or table in ("players", "devices"):
                unique = dict.fromkeys(("code", "id", "player"), "copies.code")
                unique |= {
                    name: f"randomblob(length({name}))" for name in ("token_hash", "key_hash")
                }
                values = ", ".join(unique.get(column, column) for column in columns)
                db.execute(f"CREATE TEMP TABLE model_{table} AS SELECT * FROM {table}")
                db.execute(
                    f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN model_{table}"
                )
        if db.execute("SELECT count(*) FROM results").fetchone()[0] < copies:
            raise SystemExit("The game that was to be copied did not finish.")


def _trial(data: Path) -> Figures:
    with Gamenight(data) as server:
        return {"start_ms": 1000 * server.start_s} | run(_list_and_fail_over(server))


async def _list_and_fail_over(server: Gamenight) -> Figures:
    async with connect(data=server.data) as client:
        hosts = [await client.create("tictactoe", "Ann") for _ in range(OPEN_TABLES)]
        for host in hosts:
            await client.join(host.code, "Bob")

        times = []
        for _ in range(101):
            began_at = time.perf_counter()
            await client.tables()
            times.append(time.perf_counter() - began_at)

        _kill(server.processes["engine"])
        began_at = time.perf_counter()
        await asyncio.gather(*(host.act({"type": "mark", "cell": 0}) for host in hosts))
        failover_s = time.perf_counter() - began_at

        await asyncio.gather(*(host.leave() for host in hosts))
    return {"list_ms": 1000 * statistics.median(times), "failover_ms": 1000 * failover_s}


def _kill(pid: int) -> None:
    """Waits for its end: a move sent to a dying engine would time the retry, not the store."""
    process = os.pidfd_open(pid)
    signal.pidfd_send_signal(process, signal.SIGKILL)
    select.select([process], [], [], 10)
    os.close(process)
