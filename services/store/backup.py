"""The backup file: one SQLite file with every row of a store, and the server's keys."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from gamenight.bus.keys import Keys

from . import schema

_UNREADABLE = (sqlite3.Error, msgspec.DecodeError, TypeError)
Read = Callable[[str], Iterator[Any]]
LIST_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'format'"


def write_backup(read: Read, keys: Keys, file: Path) -> int:
    """Copy a store, in the format that it has, from inside a transaction. Returns its table count.

    Raises `OSError` or `StoreError`, and then leaves `file` as it was.
    """
    [(version,)] = read("SELECT version FROM format")
    with TemporaryDirectory(prefix=f".{file.name}-", dir=file.parent) as scratch:
        draft = Path(scratch, "draft.db")
        draft.touch(0o600)
        try:
            with closing(sqlite3.connect(draft)) as copy, copy:
                copy.executescript("PRAGMA fullfsync = ON; BEGIN")
                for statement in (schema.CREATE_FORMAT_TABLE, *schema.migration(0, version)):
                    copy.execute(statement)
                for (table,) in copy.execute(LIST_TABLES).fetchall():
                    copy_table(table, read, copy.executemany)
                copy.execute("CREATE TABLE keys (keys BLOB NOT NULL)")
                copy.execute("INSERT INTO keys VALUES (?)", [msgspec.json.encode(keys)])
                count: int = copy.execute("SELECT count(*) FROM tables").fetchone()[0]
        except sqlite3.Error as error:
            raise OSError(error) from error
        os.replace(draft, file)
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(file.parent, os.O_RDONLY)
        os.fsync(folder)  # a power cut must not keep a migration and lose its backup's name
        os.close(folder)
    return count


def read_keys(file: Path) -> Keys | None:
    """A backup's keys, or None if the file is not a backup or is damaged."""
    with suppress(*_UNREADABLE), closing(sqlite3.connect(file)) as backup:
        if backup.execute("PRAGMA quick_check").fetchone() == ("ok",):
            (keys,) = backup.execute("SELECT keys FROM keys").fetchone()
            return msgspec.json.decode(keys, type=Keys)
    return None


def copy_table(table: str, read: Read, write: Callable[[str, list[Any]], object]) -> None:
    rows = read(f"SELECT * FROM {table}")
    while batch := list(islice(rows, 1000)):
        write(f"INSERT INTO {table} VALUES ({', '.join('?' * len(batch[0]))})", batch)
