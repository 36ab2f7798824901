"""The row for rooms: twenty people going to their next game, beside one table's start."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import aiohttp
from msgspec import json

from gamenight.errors import error_for

from .bench import Bench
from .report import Measurement
from .servers import TIMEOUT_S, Figures

PEOPLE = 20
ROUNDS = 15  # in one trial
PAUSE_S = 0.15  # between rounds, as while people read a result


class Person:
    """A player on a websocket, who notes the table that they are at."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket
        self._table: dict[str, Any] = {}

    async def ask(self, kind: str, **fields: object) -> Any:
        await self._socket.send_str(json.encode({"type": kind, "id": 1, **fields}).decode())
        while (message := await self._read())["type"] != "ok":
            pass
        return message.get("result")

    async def until(self, status: str, code: str = "") -> str:
        """Wait for a table to have a status, and return its code."""
        while self._table.get("status") != status or code not in ("", self._table["code"]):
            await self._read()
        return str(self._table["code"])

    async def _read(self) -> Any:
        message = json.decode(await self._socket.receive_str(timeout=TIMEOUT_S))
        if message["type"] == "error":
            raise error_for(message["code"], message["message"])
        self._table = message.get("table", self._table)
        return message


def next_game(bench: Bench) -> Iterator[Measurement]:
    for setup in bench.setups("ws", "default"):
        with bench.fresh(setup) as server:
            trials = {
                "room": partial(_trial, server.port, _in_a_room, PEOPLE),
                "the same table, by its code": partial(_trial, server.port, _by_code, PEOPLE),
                "a table for two": partial(_trial, server.port, _by_code, 2),
            }
            found = bench.medians(trials)
        room_ms = found.pop("room")["ms"]
        for name, baseline in found.items():
            measure = f"A room of {PEOPLE} goes to its next game"
            yield Measurement(measure, setup.label, "ms", room_ms, name, baseline["ms"], 1)


def _trial(
    port: int, rounds: Callable[[list[Person]], AsyncIterator[float]], count: int
) -> Figures:
    async def run() -> Figures:
        async with _people(port, count) as people:
            return {"ms": 1000 * statistics.median([took async for took in rounds(people)])}

    return asyncio.run(run())


async def _in_a_room(people: list[Person]) -> AsyncIterator[float]:
    """Yield the seconds from the host's request until all have seen their new game start."""
    host = people[0]
    code = (await host.ask("room_new"))["code"]
    await _all(people[1:], lambda each: each.ask("room_join", code=code))
    for _ in range(ROUNDS):
        await asyncio.sleep(PAUSE_S)
        began_at = time.perf_counter()
        table = (await host.ask("room_play", game="taboo"))["tables"][0]["code"]
        await _all(people, partial(Person.until, status="playing", code=table))
        yield time.perf_counter() - began_at
        await host.ask("room_stop")
        await _all(people, partial(Person.until, status="over"))


async def _by_code(people: list[Person]) -> AsyncIterator[float]:
    """The same without a room: one makes a table, and the rest join it at once."""
    host, game = people[0], "taboo" if len(people) > 2 else "tictactoe"
    for _ in range(ROUNDS):
        await asyncio.sleep(PAUSE_S)
        began_at = time.perf_counter()
        await host.ask("create", game=game, listed=False)
        table = await host.until("waiting")
        await _all(people[1:], partial(Person.ask, kind="join", code=table))
        if game == "taboo":
            await host.ask("start")
        await _all(people, partial(Person.until, status="playing", code=table))
        yield time.perf_counter() - began_at
        await _all(people, partial(Person.ask, kind="leave"))


async def _all(people: list[Person], do: Callable[[Person], Awaitable[object]]) -> None:
    await asyncio.gather(*map(do, people))


@asynccontextmanager
async def _people(port: int, count: int) -> AsyncIterator[list[Person]]:
    async with aiohttp.ClientSession() as http:
        people = [Person(await http.ws_connect(f"ws://127.0.0.1:{port}/ws")) for _ in range(count)]
        for number, person in enumerate(people):
            await person.ask("create_player", name=f"Player {number}")
        yield people
