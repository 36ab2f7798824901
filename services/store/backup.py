"""A backup is one SQLite file, whichever the store: a copy of every row, and the server's keys."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import Keys
from gamenight.errors import Conflict, Invalid

from .database import Database
from .schema import TABLES


async def back_up(source: Database, keys: Keys, file: Path) -> int:
    """Whole or not at all. Returns the number of tables."""
    with _scratch(file.parent) as draft:
        with closing(Database(draft)) as copy:
            async with copy.transaction():
                count = _copy(source, copy)
                copy.rows("CREATE TABLE keys (keys BLOB NOT NULL)")
                copy.execute("INSERT INTO keys VALUES (?)", msgspec.json.encode(keys))
        with closing(sqlite3.connect(draft)) as finished:
            finished.execute("PRAGMA journal_mode = DELETE")  # so that it is read as one file
        os.replace(draft, file)
    return count


async def restore(file: Path, folder: DataDir, url: str | None, force: bool) -> int:
    """Returns the number of tables."""
    with folder.exclusively("serve"), folder.exclusively("broker"), _scratch(folder.path) as draft:
        shutil.copyfile(file, draft)  # opening it may migrate it
        draft.chmod(0o600)
        keys = _keys_of(draft, file)
        log = Path(f"{folder.store}-wal")
        has_file = not url and (folder.store.exists() or log.exists())
        if not force and (has_file or folder.has_other_keys(keys)):
            raise Conflict(f"{folder.path} has a server's data. To replace it, add --force.")
        with closing(Database(draft)) as source:
            source.rows("DROP TABLE keys")
            count: int = source.value("SELECT count(*) FROM tables")
            if url:
                await _fill_postgres(url, source, force)
        folder.restore_keys(keys)
        if not url:  # by the file, since the old one may be too damaged to open
            log.unlink(missing_ok=True)
            Path(f"{folder.store}-shm").unlink(missing_ok=True)
            os.replace(draft, folder.store)
    return count


async def _fill_postgres(url: str, source: Database, force: bool) -> None:
    with closing(Database(url, no_timeouts=True)) as target:
        async with target.transaction():
            for table in TABLES:
                if not force and target.value(f"SELECT 1 FROM {table} LIMIT 1"):
                    raise Conflict("That database has a server's data. To replace it, add --force.")
                target.rows(f"TRUNCATE {table}")
            _copy(source, target)


def _copy(source: Database, target: Database) -> int:
    with source.snapshot():
        for table in TABLES:
            rows = source.stream(f"SELECT * FROM {table}")
            while some := list(islice(rows, 1000)):
                marks = ", ".join("?" * len(some[0]))
                target.execute_many(f"INSERT INTO {table} VALUES ({marks})", some)
    count: int = target.value("SELECT count(*) FROM tables")
    return count


def _keys_of(copy: Path, file: Path) -> Keys:
    try:
        with closing(sqlite3.connect(copy)) as backup:
            if backup.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
            (keys,) = backup.execute("SELECT keys FROM keys").fetchone()
        return msgspec.json.decode(keys, type=Keys)
    except (sqlite3.Error, msgspec.DecodeError, TypeError):
        raise Invalid(f"{file} is not a gamenight backup, or is damaged.") from None


@contextmanager
def _scratch(beside: Path) -> Iterator[Path]:
    with TemporaryDirectory(prefix=".gamenight-", dir=beside) as path:
        yield Path(path, "draft.db")
