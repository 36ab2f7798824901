"""The SQLite file."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .driver import StoreError
from .write_lock import WriteLock

BUSY_S = 1.0  # that a writer waits, in its turn, for a program that takes no turns
OPENING_S = 10.0


class Sqlite:
    def __init__(self, path: Path) -> None:
        self._path = str(path)
        try:
            # In this order, since another process may be making both just now.
            if os.path.exists(f"{path}-wal") and not path.exists():
                # Starting empty would hide the loss, and other processes may have it open still.
                raise OSError(
                    "it is missing. Put it back, restore a backup, "
                    f"or delete {path.name}-wal to start afresh"
                )
            if not path.exists():
                path.touch(0o600)  # it holds every seed
            self._lock = WriteLock(path.with_suffix(".lock"))
            self._open(OPENING_S)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(error) from error

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            return self._connected().execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(error) from error

    def execute(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        try:
            return self._connected().executemany(sql, rows).rowcount
        except sqlite3.Error as error:
            raise StoreError(error) from error

    def stream(self, sql: str) -> Iterator[Any]:
        try:
            yield from self._connected().execute(sql)
        except sqlite3.Error as error:
            raise StoreError(error) from error

    async def acquire_write_lock(self) -> None:
        await self._lock.take()

    def release_write_lock(self) -> None:
        self._lock.give_back()

    def begin(self, read_only: bool = False) -> None:
        self.rows("BEGIN" if read_only else "BEGIN IMMEDIATE")

    def commit(self) -> None:
        self.rows("COMMIT")
        if self._files() != self._opened:
            raise StoreError("its file was replaced")

    def roll_back(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()

    def lock_shared_rows(self) -> None:
        """There is only ever one writer."""

    def close(self) -> None:
        self._connection.close()
        self._lock.close()

    def _open(self, timeout: float) -> None:
        self._opened = (0, 0)
        self._connection = sqlite3.connect(self._path, timeout=timeout, isolation_level=None)
        if self._connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            with self._lock.held():  # this change does not wait for a busy file
                self._connection.execute("PRAGMA journal_mode = WAL")
        self._connection.execute("PRAGMA synchronous = FULL")
        self._connection.execute("PRAGMA fullfsync = ON")  # a real one on macOS
        self._connection.execute("PRAGMA user_version")  # a read, which makes the log's file
        self._opened = self._files()
        if timeout > BUSY_S:
            self._connection.execute(f"PRAGMA busy_timeout = {BUSY_S * 1000:.0f}")

    def _connected(self) -> sqlite3.Connection:
        """SQLite would go on writing to a deleted file, and all of it would be lost."""
        if self._opened == (0, 0) or (
            not self._connection.in_transaction and self._files() != self._opened
        ):
            self._files()
            self._connection.close()
            self._open(BUSY_S)
        return self._connection

    def _files(self) -> tuple[int, int]:
        try:
            return os.stat(self._path).st_ino, os.stat(f"{self._path}-wal").st_ino
        except OSError as error:
            raise StoreError("its file is missing") from error
