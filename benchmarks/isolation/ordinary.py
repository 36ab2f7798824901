"""A program that plays tic-tac-toe at a steady pace, and times each move from when it was due.

It takes the server's port, prints `ready`, plays until its input closes, and prints its figures.
"""

import asyncio
import itertools
import json
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field

from gamenight.errors import GamenightError
from gamenight.runtime.process import run

from .browser import Browser, new_key, open_browser

TABLES = 5
PACE_S = 0.1  # between a table's moves
DRAW = (0, 1, 2, 4, 3, 5, 7, 6, 8)
LAST_ANSWER_S = 5  # after the window, for the moves that were due in it


@dataclass
class Table:
    """Two players, and when each of their moves was answered."""

    players: list[Browser]
    answered_at: list[float] = field(default_factory=list)

    async def move(self, number: int) -> None:
        turn = number % len(DRAW)
        mover = next(each for each in self.players if each.update["seat"] == turn % 2)
        await mover.until(lambda: mover.update["view"]["cells"].count(None) == len(DRAW) - turn)
        await mover.act({"type": "mark", "cell": DRAW[turn]})
        self.answered_at.append(time.monotonic())
        if turn == len(DRAW) - 1:
            await asyncio.gather(*map(_rematch, self.players))


class Schedule:
    """When one table's moves are due. A beat after each game is left free for the rematch."""

    def __init__(self, began_at: float) -> None:
        self._began_at = began_at
        self.ends_at = float("inf")

    def due_at(self, number: int) -> float:
        return self._began_at + PACE_S * (number + number // len(DRAW))

    def numbers(self) -> Iterator[int]:
        return itertools.takewhile(lambda n: self.due_at(n) < self.ends_at, itertools.count())


async def _rematch(player: Browser) -> None:
    code = player.code
    await player.request("rematch", key=new_key())
    await player.until(lambda: player.code != code and player.update)


async def _seat(port: int, stack: AsyncExitStack) -> Table:
    ann, bob = [await stack.enter_async_context(open_browser(port, n)) for n in ("Ann", "Bob")]
    await ann.create("tictactoe")
    await bob.request("join", code=ann.code)
    table = Table([ann, bob])
    for number in range(len(DRAW)):  # to warm up
        await table.move(number)
    table.answered_at.clear()
    return table


async def _play(table: Table, schedule: Schedule) -> None:
    with suppress(GamenightError, ConnectionError):  # the moves that remain count as failed
        for number in schedule.numbers():
            await asyncio.sleep(schedule.due_at(number) - time.monotonic())
            await table.move(number)


async def _measure(port: int) -> dict[str, float]:
    async with AsyncExitStack() as stack:
        tables = [await _seat(port, stack) for _ in range(TABLES)]
        schedules = [Schedule(time.monotonic() + PACE_S * n / TABLES) for n in range(TABLES)]
        playing = [asyncio.create_task(each) for each in map(_play, tables, schedules)]
        print("ready", flush=True)
        await asyncio.to_thread(sys.stdin.read)
        for schedule in schedules:
            schedule.ends_at = time.monotonic()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*playing), LAST_ANSWER_S)
        gave_up_at = time.monotonic()

    times_ms, failed = [], 0
    for table, schedule in zip(tables, schedules, strict=True):
        for number in schedule.numbers():
            is_answered = number < len(table.answered_at)
            failed += not is_answered
            ended_at = table.answered_at[number] if is_answered else gave_up_at
            times_ms.append(1000 * (ended_at - schedule.due_at(number)))
    p95_ms = statistics.quantiles(times_ms, n=20, method="inclusive")[-1]
    return {"p95_ms": p95_ms, "max_ms": max(times_ms), "failed": failed, "moves": len(times_ms)}


if __name__ == "__main__":
    print(json.dumps(run(_measure(int(sys.argv[1])))))
