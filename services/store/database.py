"""The SQLite file, and taking turns to write to it."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

import portalocker

from gamenight.errors import Invalid, Unavailable

from .schema import MIGRATIONS


class StoreError(Unavailable):
    def __init__(self, cause: object) -> None:
        super().__init__(f"The server cannot use its store just now: {cause}.")


class Database:
    def __init__(self, path: Path) -> None:
        self.rollbacks = 0  # for caches of what a transaction wrote
        try:
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))  # it holds every seed
            self._turn = path.with_suffix(".lock").open("a")
            portalocker.lock(self._turn, portalocker.LOCK_EX)
            try:
                self._connection = sqlite3.connect(path, timeout=1, isolation_level=None)
                self._connection.execute("PRAGMA journal_mode = WAL")
                self._connection.execute("PRAGMA synchronous = FULL")
                self._connection.execute("PRAGMA fullfsync = ON")  # a real one on macOS
                self._migrate(path)
            finally:
                portalocker.unlock(self._turn)
        except (OSError, sqlite3.Error, StoreError) as error:
            raise Invalid(f"Cannot open the store {path}: {error.__cause__ or error}.") from None

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(error) from error

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def change(self, sql: str, *values: object) -> int:
        """Returns how many rows were changed."""
        return self.change_many(sql, [values])

    def change_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        try:
            return self._connection.executemany(sql, rows).rowcount
        except sqlite3.Error as error:
            raise StoreError(error) from error

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """A transaction, which is on disk when the block ends.

        Writers that rely on SQLite's busy handler starve each other, so they queue on a file
        lock; in a thread, so that the process keeps beating.
        """
        try:
            portalocker.lock(self._turn, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.LockException:
            await asyncio.to_thread(portalocker.lock, self._turn, portalocker.LOCK_EX)
        try:
            with self._transaction():
                yield
        finally:
            portalocker.unlock(self._turn)

    def close(self) -> None:
        self._connection.close()
        self._turn.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
            self.rows("COMMIT")
        except BaseException:
            self.rollbacks += 1
            with suppress(sqlite3.Error):
                self._connection.rollback()
            raise

    def _migrate(self, path: Path) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise Invalid(f"{path} was written by a newer gamenight (format {version}): upgrade.")
        for number, statements in enumerate(MIGRATIONS[version:], version + 1):
            with self._transaction():
                for statement in statements:
                    self.rows(statement)
                self.rows(f"PRAGMA user_version = {number}")
