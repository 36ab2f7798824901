"""The SQLite driver."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from .driver import StoreError
from .write_lock import WriteLock

BUSY_TIMEOUT_S = 1.0  # how long a writer waits for a program that does not use our write lock
OPEN_TIMEOUT_S = 10.0


def is_damage(error: StoreError) -> bool:
    code = getattr(error.__cause__, "sqlite_errorcode", 0)
    return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Sqlite:
    def __init__(self, path: Path, read_only: bool = False) -> None:
        self._path = str(path)
        self._read_only = read_only
        try:
            # In this order, since another process may be making both just now.
            if os.path.exists(f"{path}-wal") and not path.exists():
                # Starting empty would hide the loss, and other processes may have it open still.
                raise OSError(
                    "it is missing. Put it back, restore a backup, "
                    f"or delete {path.name}-wal to start afresh"
                )
            if not (read_only or path.exists()):
                path.touch(0o600)  # it holds every seed
            self.write_lock = WriteLock(path.with_suffix(".lock"))
            if read_only:
                self._open_to_read(path)
            else:
                self._open(OPEN_TIMEOUT_S)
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

    def stream(self, sql: str, values: Sequence[object] = ()) -> Iterator[Any]:
        try:
            yield from self._connected().execute(sql, values)
        except sqlite3.Error as error:
            raise StoreError(error) from error

    def lock_shared_rows(self) -> None:
        """Do nothing, since SQLite has one writer at a time."""

    @contextmanager
    def transaction(self, read_only: bool = False) -> Iterator[None]:
        self.rows("BEGIN" if read_only else "BEGIN IMMEDIATE")
        try:
            yield
            self.rows("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):
                self._connection.rollback()
            raise
        if not self._read_only and self._inodes() != self._open_inodes:
            raise StoreError("its file was replaced")

    def migrating(self) -> AbstractContextManager[None]:
        return self.write_lock.blocking()

    def close(self) -> None:
        self._connection.close()
        self.write_lock.close()

    def _open(self, timeout: float) -> None:
        self._open_inodes = (0, 0)
        self._connection = sqlite3.connect(self._path, timeout=timeout, isolation_level=None)
        # A damaged value is for its own reader to refuse, and must not fail a whole query.
        self._connection.text_factory = lambda data: data.decode(errors="replace")
        if self._connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            with self.write_lock.blocking():  # this change does not wait for a busy file
                self._connection.execute("PRAGMA journal_mode = WAL")
        self._connection.execute("PRAGMA synchronous = FULL")
        self._connection.execute("PRAGMA fullfsync = ON")  # a real one on macOS
        self._connection.execute("PRAGMA user_version")  # a read, which creates the -wal file
        self._open_inodes = self._inodes()
        self._connection.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_S * 1000:.0f}")

    def _open_to_read(self, path: Path) -> None:
        # On closing, `rw` would merge a -wal file into the store, and `ro` leave a new one behind.
        mode = "ro" if os.path.exists(f"{path}-wal") else "rw"
        self._connection = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode={mode}",
            timeout=OPEN_TIMEOUT_S,
            isolation_level=None,
            uri=True,
        )
        self._connection.execute("PRAGMA query_only = ON")

    def _connected(self) -> sqlite3.Connection:
        """The connection, reopened if its files changed: SQLite would write to deleted ones."""
        if self._read_only:
            return self._connection
        if self._open_inodes == (0, 0) or (
            not self._connection.in_transaction and self._inodes() != self._open_inodes
        ):
            self._inodes()  # raises, so that no empty store replaces a missing one
            self._connection.close()
            self._open(BUSY_TIMEOUT_S)
        return self._connection

    def _inodes(self) -> tuple[int, int]:
        try:
            return os.stat(self._path).st_ino, os.stat(f"{self._path}-wal").st_ino
        except OSError as error:
            raise StoreError("its file is missing") from error
