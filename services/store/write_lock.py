"""Writers that rely on SQLite's busy handler starve each other, so they queue on a lock."""

import asyncio
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from .driver import StoreError

TURN_S = 3.0  # that a writer waits for its turn

if sys.platform == "win32":
    from portalocker import LOCK_EX, LOCK_NB, LockException, lock, unlock
else:  # portalocker's own checks would be a sixth of an engine's work on a lone move
    from fcntl import LOCK_EX, LOCK_NB, LOCK_UN
    from fcntl import flock as lock

    LockException = OSError

    def unlock(file: TextIO) -> None:
        lock(file, LOCK_UN)


class WriteLock:
    def __init__(self, path: Path) -> None:
        self._file = path.open("a")
        self._queued: asyncio.Future[None] | None = None
        self._is_wanted = False

    async def take(self) -> None:
        if self._queued is None:
            with suppress(LockException):
                lock(self._file, LOCK_EX | LOCK_NB)
                return
            self._queued = self._queue()
        self._is_wanted = True
        try:
            await asyncio.wait([self._queued], timeout=TURN_S)
        finally:
            self._is_wanted = False
        if not self._queued.done():
            raise StoreError("another process holds its lock")
        queued, self._queued = self._queued, None
        queued.result()

    def give_back(self) -> None:
        unlock(self._file)

    @contextmanager
    def held(self) -> Iterator[None]:
        lock(self._file, LOCK_EX)
        try:
            yield
        finally:
            self.give_back()

    def close(self) -> None:
        self._file.close()

    def _queue(self) -> asyncio.Future[None]:
        """In a thread, so that the process keeps beating. A wait cannot be called off."""
        had: Future[None] = Future()

        def wait() -> None:
            try:
                lock(self._file, LOCK_EX)
                had.set_result(None)
            except (LockException, ValueError):
                had.set_exception(StoreError("its lock cannot be taken"))

        def pass_on_if_too_late(_: object) -> None:
            if not (self._is_wanted or self._file.closed) and self._queued is queued:
                self._queued = None
                self.give_back()

        queued = asyncio.wrap_future(had)
        queued.add_done_callback(pass_on_if_too_late)
        threading.Thread(target=wait, daemon=True).start()
        return queued
