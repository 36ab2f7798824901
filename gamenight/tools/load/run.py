"""Plays the games, and times the moves."""

import asyncio
import time
from array import array
from contextlib import AsyncExitStack
from typing import Any

import aiohttp

from gamenight.errors import GamenightError, Unavailable

from .players import LoadPlayer
from .target import Connect, Target

DRAWN_GAME = (0, 1, 2, 4, 3, 5, 7, 6, 8)
TIMEOUT_S = 30  # for a pair to connect, or to play one game
CONNECTING_AT_ONCE = 50
PERCENTILES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1.0}


async def _play_game(host: LoadPlayer, guest: LoadPlayer, latencies_s: "array[float]") -> None:
    await guest.join(await host.create())
    await host.wait_for_start()
    mover, other = host, guest
    for cell in DRAWN_GAME:
        sent_at = time.perf_counter()
        await mover.mark(cell)
        latencies_s.append(time.perf_counter() - sent_at)
        await other.wait_for_mark(cell)
        mover, other = other, mover
    await host.leave()
    await guest.leave()


async def generate(target: Target, matches: int, games: int, seconds: float) -> dict[str, Any]:
    """Run the load and return its figures. Games under way at the end are played out."""
    matches = min(matches, games)
    unplayed, latencies_s = iter(range(games)), array("d")

    async def keep_playing(host: LoadPlayer, guest: LoadPlayer) -> None:
        while time.monotonic() < began_at + seconds and next(unplayed, None) is not None:
            async with asyncio.timeout(TIMEOUT_S):
                await _play_game(host, guest, latencies_s)

    try:
        async with AsyncExitStack() as cleanup:
            players = await _connect_all(await target.open(cleanup), 2 * matches)
            began_at = time.monotonic()
            async with asyncio.TaskGroup() as group:
                for host, guest in zip(players[::2], players[1::2], strict=True):
                    group.create_task(keep_playing(host, guest))
            elapsed_s = time.monotonic() - began_at
    except ExceptionGroup as errors:
        raise _explain(errors.exceptions[0], target) from None

    ordered = sorted(latencies_s)
    return {
        "client": target.client,
        "matches": matches,
        "games": len(ordered) // len(DRAWN_GAME),
        "moves": len(ordered),
        "seconds": round(elapsed_s, 3),
        "moves_per_s": round(len(ordered) / elapsed_s, 1),
        "latency_ms": {
            name: round(1000 * ordered[round(share * (len(ordered) - 1))], 3)
            for name, share in PERCENTILES.items()
        },
    }


async def _connect_all(connect: Connect, count: int) -> list[LoadPlayer]:
    slots = asyncio.Semaphore(CONNECTING_AT_ONCE)

    async def connect_one(number: int) -> LoadPlayer:
        async with slots, asyncio.timeout(TIMEOUT_S):
            return await connect(f"load {number}")

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(connect_one(number + 1)) for number in range(count)]
    return [task.result() for task in tasks]


def _explain(error: Exception, target: Target) -> Exception:
    advice = "A server under a load test needs `gamenight serve --no-rate-limits`."
    match error:
        case GamenightError(code="limit") | aiohttp.ClientResponseError(status=429):
            return Unavailable(f"The server refused: {error} {advice}")
        case TimeoutError():
            return Unavailable(f"The server kept a player waiting for {TIMEOUT_S} s. {advice}")
        case OSError() | aiohttp.ClientError():
            return Unavailable(f"Cannot play at {target.url}: {error}")
    return error
