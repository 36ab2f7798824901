"""A connection to the store, in SQLite or PostgreSQL: queries, transactions and upgrades."""

import logging
import shutil
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

from gamenight.bus.data_dir import DataDir
from gamenight.errors import Invalid

from . import schema
from .backup import write_backup
from .decks import index_all
from .driver import Driver, StoreError
from .results import Results
from .sqlite import Sqlite, is_damage

log = logging.getLogger(__name__)

MIN_FREE_BYTES = 65_536


class Database:
    def __init__(
        self,
        where: Path | str,
        no_timeouts: bool = False,
        upgrade: bool = True,
        read_only: bool = False,
    ) -> None:
        """Open or create the store at a path or URL. Raises `Invalid` if that fails.

        `no_timeouts` is for work on all of the store. Without `upgrade`, it keeps an older format.
        With `read_only`, it is not created either.
        """
        self.rollbacks = 0  # a count, which tells caches to drop what a transaction wrote
        self.failed_at: float | None = None  # when a transaction last failed; see health.py
        self.is_sqlite = isinstance(where, Path)
        self._name = where if isinstance(where, Path) else "in PostgreSQL"
        try:
            self._driver = _connect(where, no_timeouts, read_only)
        except StoreError as error:
            raise self._cannot_open(error) from None
        if not read_only:
            with self.opening():
                self._migrate_if_below(schema.FORMAT if upgrade else 1, where)

    @contextmanager
    def opening(self) -> Iterator[None]:
        """A block whose failure closes the store, and is worded for the operator as `Invalid`."""
        try:
            yield
        except BaseException as error:
            failure = self._cannot_open(error) if isinstance(error, StoreError) else error
            self.close()
            raise failure from None

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self._driver.rows(sql, values)

    def value(self, sql: str, *values: object) -> Any:
        rows = self._driver.rows(sql, values)
        return rows[0][0] if rows else None

    def execute(self, sql: str, *values: object) -> int:
        """Run a statement, and return how many rows it changed."""
        return self._driver.execute(sql, [values])

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        return self._driver.execute(sql, rows)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        """A write transaction, which is on disk when the block ends. Raises `StoreError`."""
        try:
            async with self._driver.write_lock:
                with self._driver.transaction():
                    yield
        except BaseException as error:
            self.rollbacks += 1
            if isinstance(error, StoreError):
                self.failed_at = time.monotonic()
            raise

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Inside a transaction, undo the writes of a block that raises."""
        self.rows("SAVEPOINT block")
        try:
            yield
        except StoreError:
            raise  # the whole transaction fails
        except BaseException:
            self.rollbacks += 1
            self.rows("ROLLBACK TO block")
            raise
        self.rows("RELEASE block")

    def lock_shared_rows(self) -> None:
        """Wait for other transactions that have called this, and hold up later ones.

        Call it before reading rows that several processes change. Journal appends do not need it.
        """
        self._driver.lock_shared_rows()

    def snapshot(self) -> AbstractContextManager[None]:
        """Read the store as it is at one moment, holding up no writer."""
        return self._driver.transaction(read_only=True)

    def stream(self, sql: str) -> Iterator[Any]:
        return self._driver.stream(sql)

    def has_table(self, name: str) -> bool:
        if self.is_sqlite:
            return bool(self.value("SELECT 1 FROM sqlite_master WHERE name = ?", name))
        return self.value("SELECT to_regclass(?)", name) is not None

    def is_disk_full(self) -> bool:
        """Whether a SQLite store's disk has next to no room. PostgreSQL's cannot be seen."""
        with suppress(OSError):
            if isinstance(self._name, Path):
                disk = shutil.disk_usage(self._name.parent)
                return disk.free < MIN_FREE_BYTES < disk.total  # some filesystems report no size
        return False

    def format(self) -> int:
        """The store's format, or 0 if it is empty. Raises `Invalid` if it is too new to read."""
        if not self.has_table("format"):
            return 0
        version: int = self.value("SELECT version FROM format") or 0
        if version > schema.FORMAT:
            raise Invalid(
                f"The store {self._name} was written by a newer gamenight (format {version}):"
                " upgrade, or restore a backup that this release made."
            )
        return version

    def migrate(self) -> None:
        """Bring the store to this release's format, inside a transaction and with no backup."""
        old = self.format()
        for statement in schema.migration(old, schema.FORMAT):
            self.rows(statement)
        if 0 < old < schema.DECK_INDEX_FORMAT <= schema.FORMAT:
            index_all(self)
        if 0 < old < schema.PLAYERS_FORMAT <= schema.FORMAT:
            Results(self).add_missing_parts()

    def close(self) -> None:
        self._driver.close()

    def _cannot_open(self, error: StoreError) -> Invalid:
        cause = " ".join(str(error.__cause__ or error).split()).rstrip(".")
        remedy = ""
        if is_damage(error):
            remedy = (
                " Restore a backup with `gamenight restore --force FILE`. To start afresh, move"
                " the file away and run `gamenight adopt`. Both need the server's --data."
            )
        elif self.is_disk_full():
            remedy = " Its disk is full: make room, and start again."
        return Invalid(f"Cannot open the store {self._name}: {cause}.{remedy}")

    def _migrate_if_below(self, wanted: int, where: Path | str) -> None:
        with suppress(StoreError):  # any trouble comes up again below
            if self.format() >= wanted:
                return  # without waiting for any writer
        with self._driver.migrating(), self._driver.transaction():
            self.lock_shared_rows()
            self.rows(schema.CREATE_FORMAT_TABLE)
            if (version := self.format()) >= wanted:
                return  # another process migrated it while this one waited
            if version:
                log.warning("upgrading the store from format %d to %d", version, schema.FORMAT)
                if isinstance(where, Path):
                    self._back_up(Path(f"{where}.format-{version}.bak"))
            self.migrate()

    def _back_up(self, file: Path) -> None:
        """Replace any earlier attempt's backup, since the old release may have run since then."""
        try:
            for draft in file.parent.glob(f".{file.name}-*"):
                shutil.rmtree(draft)  # left by an attempt that was killed
            write_backup(self.stream, DataDir(file.parent).keys(), file)
        except OSError as error:
            raise Invalid(
                f"The store was not upgraded, because it cannot be backed up to {file}: "
                f"{error.strerror or error}."
            ) from None
        log.warning("the store is backed up in %s", file)


def _connect(where: Path | str, no_timeouts: bool, read_only: bool) -> Driver:
    if isinstance(where, Path):
        return Sqlite(where, read_only)
    try:
        from .postgres import Postgres
    except ImportError:
        raise Invalid("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from None
    return Postgres(where, no_timeouts)
