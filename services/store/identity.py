"""Opens a data folder's store, and refuses a store or keys that do not belong with the folder.

The store has an id and the fingerprint of its keys, and the folder has a copy of both. Each is
written after what it describes, so a first start that is killed leaves a folder that starts.
"""

from contextlib import closing
from typing import NamedTuple

from gamenight.bus.data_dir import DataDir, StoreMark
from gamenight.core.codes import new_id
from gamenight.errors import Conflict, Invalid, NotFound

from .database import Database


class Found(NamedTuple):
    """What is in a store's place."""

    format: int  # 0 if the store is missing or empty
    mark: StoreMark | None = None  # formats 1 and 2 have none


def open_store(folder: DataDir, url: str | None, bus: str | None = None) -> Database:
    """Open a server's store: make it for a new folder, or upgrade it. Raises `Invalid`.

    `bus` is the URL of the broker, if one was given.
    """
    if bus and not folder.has_had_broker():
        return _open_from_another_host(folder, url)
    with folder.exclusively("store", wait=True):
        found = inspect(folder, url)
        check_store(folder, url, found)
        check_keys(folder, found)
        folder.mark_as_new()
        folder.keys()
        database = _open_and_claim(folder, url)
        folder.write_mark(read_mark(database))
        return database


def adopt_store(folder: DataDir, url: str | None, force: bool) -> None:
    """Make a store the folder's own. Raises `Conflict` if it had other keys, unless forced."""
    found = inspect(folder, url)
    keys = folder.keys(create=False) if folder.has_keys() else None
    is_other = found.mark and keys and found.mark.keys != keys.fingerprint
    if found.format and (is_other or not keys) and not force:
        raise Conflict(
            f"{folder.path} does not have the keys of that store. With other keys, all its "
            "players' keys, rejoin codes and club codes stop working. To accept that, add --force."
        )
    folder.write_mark(None)
    if not keys:
        folder.replace_keys()
    if found.mark and (is_other or not keys):
        with closing(Database(url or folder.store, upgrade=False)) as database:
            database.execute("DELETE FROM identity")
    open_store(folder, url).close()


def find_existing(folder: DataDir, url: str | None) -> Found:
    """Inspect the folder's own store. Raises `NotFound` if it never had one, or `Invalid`."""
    found = inspect(folder, url)
    check_store(folder, url, found)
    if not found.format:
        place = "That database" if url else folder.path
        raise NotFound(f"{place} has no store. Give the server's --data or --store.")
    return found


def inspect(folder: DataDir, url: str | None) -> Found:
    """Look at a store without making or changing it. Raises `Invalid` if it cannot be read."""
    # SQLite would delete the -wal file of an emptied store, which may have the latest games.
    if not (url or (folder.store.exists() and folder.store.stat().st_size)):
        return Found(0)
    with closing(Database(url or folder.store, read_only=True)) as database, database.opening():
        return Found(database.format(), read_mark(database))


def check_store(folder: DataDir, url: str | None, found: Found) -> None:
    """Raise `Invalid` if the folder has been served with another store than the one found."""
    mark, name = folder.mark(), "in PostgreSQL" if url else folder.store
    place = f"--data {folder.path}{' --store URL' if url else ''}"
    restore, adopt = f"`gamenight restore --force FILE {place}`", f"run `gamenight adopt {place}`"
    if mark and mark.is_sqlite == bool(url):
        was, fix = (
            (folder.store.name, "Leave out --store and GAMENIGHT_STORE")
            if url
            else ("PostgreSQL", "Give its URL, as GAMENIGHT_STORE or --store")
        )
        raise Invalid(
            f"{folder.path} keeps its games in {was}. {fix}. To move the games, back them up and "
            f"run {restore}. To switch stores without them, {adopt}."
        )
    if not found.format and (mark or folder.is_from_before_marks()):
        state = "empty" if url or folder.store.exists() else "missing"
        fix = "Check the URL" if url else "Put it back"
        if not mark:
            fix += " (or leave it out, for SQLite)" if url else " (or give --store, for PostgreSQL)"
        raise Invalid(
            f"Cannot open the store {name}: it is {state}, but a server has run on {folder.path}. "
            f"{fix}, or restore a backup with {restore}. To start afresh with no games, {adopt}."
        )
    if mark and found.mark and mark.id != found.mark.id:
        raise Invalid(
            f"The store {name} is not the one that {folder.path} was last used with. "
            f"{'Check the URL' if url else 'Put that one back'}, or restore a backup with "
            f"{restore}. To switch to this store, {adopt}."
        )


def check_keys(folder: DataDir, found: Found) -> None:
    """Raise `Invalid` if there is a store, and the folder does not have its keys."""
    if found.format:
        folder.require_keys(found.mark)


def read_mark(database: Database) -> StoreMark | None:
    rows = database.has_table("identity") and database.rows("SELECT id, keys FROM identity")
    return StoreMark(rows[0][0], rows[0][1], database.is_sqlite) if rows else None


def claim(database: Database, fingerprint: str) -> None:
    """Give a store an id and its keys' fingerprint, unless it has them."""
    sql = "INSERT INTO identity VALUES (1, ?, ?) ON CONFLICT DO NOTHING"
    database.execute(sql, new_id(), fingerprint)


def _open_from_another_host(folder: DataDir, url: str | None) -> Database:
    """Leave no mark in the folder, so that it follows the first host through a restore."""
    if not url:
        raise Invalid(
            f"No broker has run on {folder.path}, so that server's store is not there. "
            "On another host, give the server's --store postgresql://... too."
        )
    found = inspect(folder, url)
    if not found.format:
        raise Invalid(
            "The store in PostgreSQL is empty. Give the same URL as the first host has. For a new "
            "server, first run `gamenight serve` or `gamenight adopt` there, with that URL."
        )
    check_keys(folder, found)
    return _open_and_claim(folder, url)


def _open_and_claim(folder: DataDir, url: str | None) -> Database:
    database = Database(url or folder.store)
    with database.opening():
        if not read_mark(database):
            claim(database, folder.keys().fingerprint)
        folder.require_keys(read_mark(database))  # another host may have claimed it first
    return database
