"""The row for Sketch: what a stroke costs each watcher, on an empty canvas and on a full one."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import AsyncExitStack
from random import Random

import aiohttp

from gamenight import Seat, connect
from gamenight.games.sketch import messages as m
from gamenight.games.sketch.canvas import HEIGHT, MAX_STROKE_POINTS

from .bench import Bench
from .report import Measurement
from .servers import TIMEOUT_S, Server

PLAYERS = 20
STROKES_PER_S = 20
STROKES = 60  # in each of the two windows
POINTS = 3  # in a stroke: a pointer moves 60 times a second
FILLING_STROKES = 90  # of the greatest length, which leave just enough ink for the second window
FRAME_BYTES = 4  # at most, in a websocket's header
BUDGET_BYTES = 300


class Watcher:
    """A guesser who asks for all that a browser does, and counts what comes."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.socket = socket
        self.strokes = 0

    async def bytes_until(self, strokes: int) -> int:
        """Read until the canvas has so many strokes, and up to the first update."""
        size = 0
        while True:
            frame = await self.socket.receive()
            size += len(frame.data.encode()) + FRAME_BYTES
            if change := frame.json().get("stream"):
                self.strokes = change["kept"] + len(change["added"])
                if self.strokes >= strokes:
                    return size


def strokes(bench: Bench) -> Iterator[Measurement]:
    for setup in bench.setups("ws"):
        with bench.fresh(setup) as server:
            costs = asyncio.run(asyncio.wait_for(_costs(server), TIMEOUT_S))
        for canvas, cost in zip(("empty", "full"), costs, strict=True):
            measure = f"Sketch for {PLAYERS}, {canvas} canvas: a stroke, to each watcher"
            yield Measurement(measure, setup.label, "B", cost, "budget", BUDGET_BYTES, 1)


async def _costs(server: Server) -> tuple[float, float]:
    async with AsyncExitStack() as stack:
        bus = re.findall(r"gamenight://\S+", server.banner)[0]
        client = await stack.enter_async_context(connect(bus))
        http = await stack.enter_async_context(aiohttp.ClientSession())
        drawer = await client.create("sketch", "Drawer", {})
        watchers = []
        for number in range(1, PLAYERS):
            seat = await client.join(drawer.code, f"Guesser {number}")
            seat.close()
            socket = await http.ws_connect(f"http://127.0.0.1:{server.port}/ws")
            await socket.send_json({"type": "text"})
            await socket.send_json({"type": "resume", "token": seat.token})
            watchers.append(Watcher(socket))
            await watchers[-1].bytes_until(0)
        await drawer.start()
        for action in m.Volunteer(), m.Next(0):
            await drawer.act(action)
        async for update in drawer:
            if update.moves:
                await drawer.act(update.moves[0])
                break
        await _draw(drawer, watchers, 1, POINTS, 0)
        empty = await _draw(drawer, watchers, STROKES, POINTS, 1 / STROKES_PER_S)
        await _draw(drawer, watchers, FILLING_STROKES, MAX_STROKE_POINTS, 0)
        return empty, await _draw(drawer, watchers, STROKES, POINTS, 1 / STROKES_PER_S)


async def _draw(
    drawer: Seat, watchers: list[Watcher], count: int, points: int, every_s: float
) -> float:
    """Return the bytes for each stroke, at the watcher who was sent most."""
    random, total = Random(0), len(drawer.latest.stream) + count
    sizes = asyncio.gather(*(watcher.bytes_until(total) for watcher in watchers))
    for _ in range(count):
        path = tuple(random.randrange(HEIGHT) for _ in range(2 * points))
        await asyncio.gather(drawer.act(m.Draw(1, (1, 1, True, path))), asyncio.sleep(every_s))
    return max(await sizes) / count
