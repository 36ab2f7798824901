"""Runs the rules' slow computations in worker processes, so that no table waits for them."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from gamenight.rules.effects import Computation
from gamenight.runtime.workers import WorkerPool

LIMIT_S = 60.0
MAX_ANSWER_BYTES = 4 * 2**20  # the engine has to read it, and to write it in the journal
MAX_WORKERS = 8


class ComputePool:
    """An engine's computations. Each table's run in order, and beside those of other tables."""

    def __init__(self, on_finished: Callable[[], None]) -> None:
        self._on_finished = on_finished
        self._workers = WorkerPool(
            limit_s=LIMIT_S, max_answer_bytes=MAX_ANSWER_BYTES, max_workers=MAX_WORKERS
        )
        self._jobs: dict[str, dict[int, asyncio.Task[Any]]] = {}
        self._finished: list[tuple[str, int, asyncio.Task[Any]]] = []

    def start(self, code: str, number: int, computation: Computation) -> None:
        """Start a job, unless it has been started and not yet collected."""
        jobs = self._jobs.setdefault(code, {})
        if number not in jobs:
            jobs[number] = asyncio.create_task(self._workers.run(code, _run, computation))
            jobs[number].add_done_callback(partial(self._on_done, code, number))

    def cancel(self, code: str) -> None:
        """Stop all of a table's jobs, and drop their results."""
        for job in self._jobs.pop(code, {}).values():
            job.cancel()

    def collect(self) -> list[tuple[str, int, Callable[[], Any]]]:
        """Take the finished jobs. Each one's function returns its value, or raises `JobFailed`."""
        results: list[tuple[str, int, Callable[[], Any]]] = []
        for code, number, job in self._finished:
            if self._jobs.get(code, {}).get(number) is job:
                results.append((code, number, self._jobs[code].pop(number).result))
                if not self._jobs[code]:
                    del self._jobs[code]
        self._finished.clear()
        return results

    def close(self) -> None:
        for code in list(self._jobs):
            self.cancel(code)
        self._workers.close()

    def _on_done(self, code: str, number: int, job: asyncio.Task[Any]) -> None:
        if not job.cancelled():
            job.exception()  # or asyncio logs a failure that is never collected
            self._finished.append((code, number, job))
            self._on_finished()


def _run(computation: Computation) -> Any:
    return msgspec.to_builtins(computation.run())
