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
        self._jobs: dict[str, dict[int, asyncio.Task[Any]]] = {}

    def start(self, code: str, number: int, computation: Computation) -> None:
        jobs = self._jobs.setdefault(code, {})
        if number not in jobs:
            jobs[number] = asyncio.create_task(self._compute(computation))
            jobs[number].add_done_callback(lambda _: self._on_finished())

    def cancel(self, code: str) -> None:
        """Stop all of a table's jobs, and drop their results."""
        for job in self._jobs.pop(code, {}).values():
            job.cancel()

    def collect(self) -> list[tuple[str, int, Callable[[], Any]]]:
        """Take the finished jobs. Each one's function returns its value, or raises its error."""
        done = [(c, n) for c, jobs in self._jobs.items() for n, job in jobs.items() if job.done()]
        finished = [(code, number, self._jobs[code].pop(number).result) for code, number in done]
        self._jobs = {code: jobs for code, jobs in self._jobs.items() if jobs}
        return list(finished)

    def close(self) -> None:
        for code in list(self._jobs):
            self.cancel(code)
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
