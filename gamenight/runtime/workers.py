"""Runs a game's slow code in worker processes, so that whatever it does harms only its own job."""

import asyncio
import logging
import pickle
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable
from typing import Any

from .worker_process import JobFailed, WorkerProcess

__all__ = ["JobFailed", "WorkerPool"]

log = logging.getLogger(__name__)

IDLE_S = 60.0  # before an unused worker is stopped
GROW_AFTER_S = 0.03  # that a job waits for a busy worker, so that quick jobs share one
RESTART_S = 1.0  # after a worker has failed to start
TRIES = 3  # for a job whose worker dies, since it may have been killed from outside


class WorkerPool:
    """Workers that start on demand, run one job at a time, and stop when they are idle.

    Each job belongs to a group. A group's jobs start in order, `per_group` at a time, so they
    cannot take every worker. A free worker goes to the group that has the fewest.
    """

    def __init__(
        self,
        *,
        limit_s: float,
        max_answer_bytes: int,
        max_workers: int,
        per_group: int = 1,
        keeps_state: bool = False,
    ) -> None:
        """With `keeps_state`, workers stay until `close`, with all that jobs have left in them."""
        self._limits = limit_s, max_answer_bytes
        self._max_workers = max_workers
        self._per_group = per_group
        self._keeps_state = keeps_state
        self._workers: dict[WorkerProcess, asyncio.Task[None]] = {}  # with the task that ends it
        self._idle_since: dict[WorkerProcess, float] = {}
        self._waiting: dict[Hashable, deque[asyncio.Future[WorkerProcess]]] = {}
        self._running: Counter[Hashable] = Counter()
        self._growing: asyncio.Task[None] | None = None

    async def run(self, group: Hashable, function: Callable[..., object], *arguments: Any) -> Any:
        """Call a module's function in a worker, and return its value as plain data.

        Raises `JobFailed`. Waiting for a worker does not count against the time limit. Cancelling
        the call drops the job, or kills its worker.
        """
        try:
            job = pickle.dumps((function, arguments))
        except Exception as error:
            what = f"cannot be sent to a worker ({type(error).__name__})"
            raise JobFailed("unsendable", what, []) from None
        tries = 0
        while True:
            worker = await self._acquire(group)
            try:
                return await worker.run(job)
            except JobFailed as failure:
                if failure.cause != "died" or (tries := tries + 1) == TRIES:
                    raise
            finally:
                self._release(group, worker)

    def close(self) -> None:
        """Kill the workers. Cancel the calls of `run` first."""
        if self._growing:
            self._growing.cancel()
        for worker in list(self._workers):
            self._remove(worker)

    async def _acquire(self, group: Hashable) -> WorkerProcess:
        turn: asyncio.Future[WorkerProcess] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(group, deque()).append(turn)
        self._dispatch()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._release(group, turn.result())
            raise

    def _release(self, group: Hashable, worker: WorkerProcess) -> None:
        self._running -= Counter([group])
        if worker.is_alive and (self._keeps_state or not worker.left_threads):
            self._idle_since[worker] = time.monotonic()
        else:
            self._remove(worker)
        self._dispatch()

    def _remove(self, worker: WorkerProcess) -> None:
        worker.kill()
        self._idle_since.pop(worker, None)
        if task := self._workers.pop(worker, None):
            task.cancel()

    def _dispatch(self) -> None:
        """Give idle workers to waiting jobs, and start more if they are too few."""
        while self._idle_since and (groups := self._ready_groups()):
            worker, _ = self._idle_since.popitem()  # the last used, so that spare ones expire
            if not worker.is_alive:
                self._remove(worker)
                continue
            group = min(groups, key=self._running.__getitem__)
            self._waiting[group] = turns = self._waiting.pop(group)  # to the back of the line
            turns.popleft().set_result(worker)
            self._running[group] += 1
        if not (self._idle_since or (self._growing and not self._growing.done())):
            self._growing = asyncio.create_task(self._grow()) if self._needs_worker() else None

    def _ready_groups(self) -> list[Hashable]:
        """The groups that have a waiting job, and may start it."""
        for group, turns in list(self._waiting.items()):
            while turns and turns[0].cancelled():
                turns.popleft()
            if not turns:
                del self._waiting[group]
        return [group for group in self._waiting if self._running[group] < self._per_group]

    def _needs_worker(self) -> bool:
        return bool(self._ready_groups()) and len(self._workers) < self._max_workers

    async def _grow(self) -> None:
        while self._needs_worker():
            turn = self._waiting[self._ready_groups()[0]][0]
            await asyncio.sleep(GROW_AFTER_S if self._workers else 0)
            if turn.done():
                continue
            try:
                await self._start_worker()
            except (OSError, JobFailed) as error:  # no job's fault, so they go on waiting
                log.error("a worker process did not start: %s", error)
                await asyncio.sleep(RESTART_S)

    async def _start_worker(self) -> None:
        worker = WorkerProcess(*self._limits)
        await worker.wait_until_ready()
        self._workers[worker] = task = asyncio.create_task(self._wait_until_unused(worker))
        task.add_done_callback(lambda _: self._remove(worker))  # also when the event loop ends
        self._idle_since[worker] = time.monotonic()
        self._dispatch()

    async def _wait_until_unused(self, worker: WorkerProcess) -> None:
        idle_s = 0.0
        while self._keeps_state or idle_s < IDLE_S:
            await asyncio.sleep(IDLE_S if self._keeps_state else IDLE_S - idle_s)
            now = time.monotonic()
            idle_s = now - self._idle_since.get(worker, now)
        self._remove(worker)  # at once, before a job is given to it
