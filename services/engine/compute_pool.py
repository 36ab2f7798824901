"""Runs the rules' slow computations in another process, so that no table waits for them."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any

import msgspec

from gamenight.rules.effects import Computation
from gamenight.rules.registry import loaded
from gamenight.runtime.process import end_with_parent


class ComputePool:
    def __init__(self, on_finished: Callable[[], None]) -> None:
        self._on_finished = on_finished
        self._pool: ProcessPoolExecutor | None = None
        self._jobs: dict[tuple[str, int], asyncio.Task[Any]] = {}

    def start(self, code: str, effect: int, computation: Computation) -> None:
        if (code, effect) not in self._jobs:
            job = self._jobs[code, effect] = asyncio.create_task(self._compute(computation))
            job.add_done_callback(lambda _: self._on_finished())

    def collect(self) -> list[tuple[str, int, Callable[[], Any]]]:
        """Take the finished jobs. Each one's function returns its value, or raises its error."""
        done = [key for key, job in self._jobs.items() if job.done()]
        return [(*key, self._jobs.pop(key).result) for key in done]

    def close(self) -> None:
        for job in self._jobs.values():
            job.cancel()
        for child in multiprocessing.active_children():
            child.kill()

    async def _compute(self, computation: Computation, tries: int = 3) -> Any:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _prepare
        )
        try:
            return await asyncio.wrap_future(pool.submit(_run, computation))
        except BrokenExecutor:  # someone killed its process
            if self._pool is pool:
                self._pool = None
            if tries == 1:
                raise
            return await self._compute(computation, tries - 1)


def _prepare() -> None:
    end_with_parent()
    loaded()  # a computation from a file cannot be unpickled until the file has run


def _run(computation: Computation) -> Any:
    return msgspec.to_builtins(computation.run())
