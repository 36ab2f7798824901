"""Plays the games, and times the moves."""

import asyncio
import time
from array import array
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from gamenight.errors import GamenightError, Unavailable

from .players import Player
from .target import Connect, Target

DRAWN_GAME = (0, 1, 2, 4, 3, 5, 7, 6, 8)
PATIENCE_S = 30  # for a pair to connect, or to play one game
CONNECTING_AT_ONCE = 50
PERCENTILES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1.0}


@dataclass
class _Run:
    tickets: Iterator[int]  # one for each game that may begin
    stop_at: float
    games: int = 0
    latencies_s: "array[float]" = field(default_factory=lambda: array("d"))

    async def keep_playing(self, host: Player, guest: Player) -> None:
        while time.monotonic() < self.stop_at and next(self.tickets, None) is not None:
            async with asyncio.timeout(PATIENCE_S):
                await self._play(host, guest)
            self.games += 1

    async def _play(self, host: Player, guest: Player) -> None:
        await guest.join(await host.create())
        await host.see_start()
        mover, other = host, guest
        for cell in DRAWN_GAME:
            sent_at = time.perf_counter()
            await mover.mark(cell)
            self.latencies_s.append(time.perf_counter() - sent_at)
            await other.see_mark(cell)
            mover, other = other, mover
        await host.leave()
        await guest.leave()


async def generate(target: Target, matches: int, games: int, seconds: float) -> dict[str, Any]:
    """Games under way when the time is up are played out, so that no table is left open."""
    matches = min(matches, games)
    try:
        async with target.opened() as connect, AsyncExitStack() as connections:
            players = await _connect_all(connect, connections, 2 * matches)
            began_at = time.monotonic()
            run = _Run(iter(range(games)), began_at + seconds)
            async with asyncio.TaskGroup() as group:
                for host, guest in zip(players[::2], players[1::2], strict=True):
                    group.create_task(run.keep_playing(host, guest))
            elapsed_s = time.monotonic() - began_at
    except ExceptionGroup as errors:
        raise _explain(errors.exceptions[0], target) from None

    ordered = sorted(run.latencies_s)
    return {
        "client": target.client,
        "matches": matches,
        "games": run.games,
        "moves": len(ordered),
        "seconds": round(elapsed_s, 3),
        "moves_per_s": round(len(ordered) / elapsed_s, 1),
        "latency_ms": {
            name: round(1000 * ordered[round(share * (len(ordered) - 1))], 3)
            for name, share in PERCENTILES.items()
        },
    }


async def _connect_all(connect: Connect, connections: AsyncExitStack, count: int) -> list[Player]:
    gate = asyncio.Semaphore(CONNECTING_AT_ONCE)

    async def connect_one(number: int) -> Player:
        async with gate, asyncio.timeout(PATIENCE_S):
            return await connections.enter_async_context(connect(f"load {number}"))

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(connect_one(number + 1)) for number in range(count)]
    return [task.result() for task in tasks]


def _explain(error: Exception, target: Target) -> Exception:
    advice = "A server under a load test needs `gamenight serve --no-rate-limits`."
    match error:
        case GamenightError(code="limit") | aiohttp.ClientResponseError(status=429):
            return Unavailable(f"The server refused: {error} {advice}")
        case TimeoutError():
            return Unavailable(f"The server kept a player waiting for {PATIENCE_S} s. {advice}")
        case OSError() | aiohttp.ClientError():
            return Unavailable(f"Cannot play at {target.url}: {error}")
    return error
