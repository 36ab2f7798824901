"""Runs one scenario: its server, its browsers, and the ordinary tables beside its abuse."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import aiohttp

from gamenight.errors import GamenightError
from gamenight.runtime.process import run

from ..bench import Bench
from ..report import Abuse, Line
from ..servers import HERE, Figures, Gamenight, NotStarted
from .browser import Browser, open_browser

ALONE_S = 3
WINDOW_S = 8
ABUSE_LIMIT_S = 20  # a request gets `retry` after 15 s
SEATING_LIMIT_S = 20
SCENARIO_LIMIT_S = 240


class CheckFailed(Exception):
    """A scenario did not go as it must for its figures to mean anything."""


FAILURES = (CheckFailed, NotStarted, GamenightError, OSError, aiohttp.ClientError)


def check(condition: object, otherwise: str) -> None:
    if not condition:
        raise CheckFailed(otherwise)


class Trial:
    """One scenario's data folder, its server with one engine, and the lines that it reports."""

    server: Gamenight

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.folder = bench.new_folder()
        self.data = self.folder / "data"
        self.lines: list[Line] = []
        self._faults = self.folder / "faults"
        self._faults.touch()
        self._alone: Figures | None = None
        self._running = AsyncExitStack()  # browsers and abuses
        self._is_serving = False

    @property
    def faults(self) -> int:
        """How many times the faulty code in `faulty_games` has run."""
        return len(self._faults.read_text())

    async def start(self, *options: str, load: Path | None = None, limited: bool = True) -> None:
        """Start the server, or restart it."""
        await self.stop()
        options = ("--engines=1", *options, *([f"--load={load}"] if load else []))
        self.server = Gamenight(
            self.data, *options, limited=limited, BENCH_FAULTS_FILE=str(self._faults)
        )
        self._is_serving = True

    async def stop(self) -> None:
        """Stop the server, while its players are still connected."""
        if self._is_serving:
            self._is_serving = False
            await asyncio.to_thread(self.server.__exit__)
        await self._running.aclose()

    async def browser(self, name: str = "Eve") -> Browser:
        return await self._running.enter_async_context(open_browser(self.server.port, name))

    async def measure_alone(self) -> None:
        """Measure the ordinary tables by themselves, as the baseline for the next abuses."""
        async with self._ordinary_tables() as self._alone:
            await asyncio.sleep(ALONE_S)

    async def measure_beside(
        self,
        name: str,
        abuse: Callable[[], Awaitable[str]],
        limit_s: float = ABUSE_LIMIT_S,
        window_s: float = WINDOW_S,
    ) -> None:
        """Measure the ordinary tables for `window_s` from the start of an abuse.

        The abuse returns what became of it, or raises if it did not happen as intended. It may
        outlast the window, since the server slows a costly table while others are playing.
        """

        async def attempt() -> tuple[str, bool]:
            try:
                return await asyncio.wait_for(abuse(), limit_s), True
            except TimeoutError:
                return f"not over after {limit_s} s", False
            except FAILURES as error:
                return _describe(error), False

        async with self._ordinary_tables() as beside:
            running = asyncio.create_task(attempt())
            self._running.callback(running.cancel)
            await asyncio.sleep(window_s)
        outcome, is_sound = await running
        if dead := self.server.dead_processes():
            outcome, is_sound = f"{outcome}; died: {', '.join(dead)}", False
        self.lines.append(Abuse(name, outcome, is_sound, self._alone, beside))

    def require_sound(self) -> None:
        """End the scenario if its last abuse failed, since the next builds on it."""
        last = self.lines[-1]
        check(
            isinstance(last, Abuse) and last.is_sound, "its remaining lines build on the one above"
        )

    @asynccontextmanager
    async def _ordinary_tables(self) -> AsyncIterator[Figures]:
        """Run them in a process of their own. The figures are filled in when the block ends."""
        pipe, figures = asyncio.subprocess.PIPE, Figures()
        command = [sys.executable, "-m", f"{__package__}.ordinary", str(self.server.port)]
        process = await asyncio.create_subprocess_exec(
            *command, stdin=pipe, stdout=pipe, cwd=HERE.parent
        )
        assert process.stdout
        try:
            ready = b""
            with suppress(TimeoutError):
                ready = await asyncio.wait_for(process.stdout.readline(), SEATING_LIMIT_S)
            check(ready, "the ordinary tables could not begin")
            yield figures
            output, _ = await process.communicate(b"\n")
            check(output, "the ordinary tables gave no figures")
            figures.update(json.loads(output))
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def run_trial(scenario: Callable[[Trial], Awaitable[None]], bench: Bench) -> list[Line]:
    """Run a scenario. If it cannot go on, its last line says why."""
    trial = Trial(bench)

    async def play() -> None:
        try:
            await asyncio.wait_for(scenario(trial), SCENARIO_LIMIT_S)
        except FAILURES as error:
            name = f"`{scenario.__name__.replace('_', '-')}`"
            trial.lines.append(Abuse(name, f"cut short: {_describe(error)}", is_sound=False))
        finally:
            await trial.stop()

    run(play())
    return trial.lines


def _describe(error: Exception) -> str:
    if isinstance(error, NotStarted):
        return "the server did not start"
    if isinstance(error, GamenightError):
        return f"`{error.code}`: {error}"
    return str(error) or type(error).__name__
