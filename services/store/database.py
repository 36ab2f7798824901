"""The store's database: a SQLite file, or PostgreSQL."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from gamenight.errors import Invalid

from .driver import Driver, StoreError
from .schema import FORMAT, MIGRATIONS
from .sqlite import Sqlite


class Database:
    def __init__(self, where: Path | str, no_timeouts: bool = False) -> None:
        """A file's path, or a URL. `no_timeouts` is for work on all of the store."""
        self.rollbacks = 0  # for caches of what a transaction wrote
        self.is_sqlite = isinstance(where, Path)
        name = where if isinstance(where, Path) else "in PostgreSQL"
        try:
            self._driver = (
                Sqlite(where) if isinstance(where, Path) else _postgres(where, no_timeouts)
            )
            try:
                self._migrate(name)
            except BaseException:
                self.close()
                raise
        except StoreError as error:
            cause = " ".join(str(error.__cause__ or error).split()).rstrip(".")
            raise Invalid(f"Cannot open the store {name}: {cause}.") from None

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self._driver.rows(sql, values)

    def value(self, sql: str, *values: object) -> Any:
        rows = self._driver.rows(sql, values)
        return rows[0][0] if rows else None

    def execute(self, sql: str, *values: object) -> int:
        """Returns how many rows were changed."""
        return self._driver.execute(sql, [values])

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        return self._driver.execute(sql, rows)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        """A transaction, which is on disk when the block ends."""
        await self._driver.acquire_write_lock()
        try:
            with self._begin():
                yield
        except BaseException:
            self.rollbacks += 1
            raise
        finally:
            self._driver.release_write_lock()

    def lock_shared_rows(self) -> None:
        """Wait for other transactions that have called this, and hold up later ones.

        Call it before reading what several processes change. Journals need only their fence.
        """
        self._driver.lock_shared_rows()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Read the store as it is at one moment, holding up no writer."""
        with self._begin(read_only=True):
            yield

    def stream(self, sql: str) -> Iterator[Any]:
        return self._driver.stream(sql)

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _begin(self, read_only: bool = False) -> Iterator[None]:
        self._driver.begin(read_only)
        try:
            yield
            self._driver.commit()
        except BaseException:
            self._driver.roll_back()
            raise

    def _migrate(self, name: object) -> None:
        try:
            if self.value("SELECT version FROM format") == FORMAT:
                return  # without waiting for any writer
        except StoreError:
            pass  # a new store; any other trouble comes up again below
        with self._begin():
            self.lock_shared_rows()
            self.rows("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)")
            version = self.value("SELECT version FROM format") or 0
            if version > FORMAT:
                raise Invalid(
                    f"The store {name} was written by a newer gamenight (format {version}):"
                    " upgrade."
                )
            for step in range(version + 1, FORMAT + 1):
                for statement in MIGRATIONS.get(step, []):
                    self.rows(statement)
            self.rows("DELETE FROM format")
            self.execute("INSERT INTO format VALUES (?)", FORMAT)


def _postgres(url: str, no_timeouts: bool) -> Driver:
    try:
        from .postgres import Postgres
    except ImportError:
        raise Invalid("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from None
    return Postgres(url, no_timeouts)
