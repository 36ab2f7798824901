"""A file lock that queues SQLite's writers, whom SQLite's own busy handler can starve."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

from gamenight.bus.file_lock import LOCK_EX, LOCK_NB, LockException, lock, unlock

from .driver import StoreError

TIMEOUT_S = 3.0


class WriteLock:
    def __init__(self, path: Path) -> None:
        self._file = path.open("a")
        self._queued: asyncio.Future[None] | None = None
        self._is_wanted = False

    async def __aenter__(self) -> None:
        if self._queued is None:
            with suppress(LockException):
                lock(self._file, LOCK_EX | LOCK_NB)
                return
            self._queued = self._wait_in_thread()
        self._is_wanted = True
        try:
            await asyncio.wait([self._queued], timeout=TIMEOUT_S)
        finally:
            self._is_wanted = False
        if not self._queued.done():
            raise StoreError("another process holds its lock")
        queued, self._queued = self._queued, None
        queued.result()

    async def __aexit__(self, *_: object) -> None:
        unlock(self._file)

    @contextmanager
    def blocking(self) -> Iterator[None]:
        """Hold the lock, and block the process for as long as it takes to get it."""
        lock(self._file, LOCK_EX)
        try:
            yield
        finally:
            unlock(self._file)

    def close(self) -> None:
        self._file.close()

    def _wait_in_thread(self) -> asyncio.Future[None]:
        """Wait for the lock while the heartbeat goes on. The wait cannot be cancelled."""
        acquired: Future[None] = Future()

        def wait() -> None:
            try:
                lock(self._file, LOCK_EX)
                acquired.set_result(None)
            except (LockException, ValueError):
                acquired.set_exception(StoreError("its lock cannot be taken"))

        def release_if_unwanted(_: object) -> None:
            if not (self._is_wanted or self._file.closed) and self._queued is queued:
                self._queued = None
                unlock(self._file)

        queued = asyncio.wrap_future(acquired)
        queued.add_done_callback(release_if_unwanted)
        threading.Thread(target=wait, daemon=True).start()
        return queued
