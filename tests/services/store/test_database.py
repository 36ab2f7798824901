"""What both databases must do alike."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gamenight.errors import Invalid
from gamenight.rules.content import Content
from gamenight.rules.registry import find_game
from gamenight.services.store import Database, Store, StoreError
from gamenight.services.store.catalog import CatalogEntry, Place
from gamenight.services.store.journal import Entry, SeatTaken, TableSpec, Tick
from gamenight.services.store.tickets import StoredTicket

CODE = "AAAAAAAA"
GAME = find_game("tictactoe")
SPEC = TableSpec.new(
    CODE, GAME, {"seats": 2}, [SeatTaken("Zoë", b"\0z")], listed=True, queued=False
)


def ticks(*times):
    return [Entry(at, Tick()) for at in times]


async def test_a_table_comes_back_as_it_was_stored(store, open_store):
    async with store.database.transaction():
        key = store.tables.create(SPEC, 1e9 + 1 / 3)
        assert not store.tables.create(SPEC, 2e9)
        assert store.tables.append(key, 0, ticks(1, 2, 3))
    tables = open_store().tables
    stored = tables.load(CODE)
    assert (stored.spec, list(tables.entries(stored.key))) == (SPEC, ticks(1, 2, 3))
    assert stored.updated_at == 1e9 + 1 / 3
    assert tables.head(stored.key) == tables.head(key) == 3
    assert tables.locate(b"\0z") == CODE
    assert tables.counts() == (1, 1)
    assert tables.due_before(0) == [CODE]


@pytest.mark.parametrize("head", [0, 1, 3])
@pytest.mark.parametrize("entries", [[], ticks(8, 9)])
async def test_a_writer_that_is_behind_or_ahead_cannot_append(store, head, entries):
    async with store.database.transaction():
        key = store.tables.create(SPEC, 0)
        store.tables.append(key, 0, ticks(1, 2))
        assert not store.tables.append(key, head, entries)
    assert list(store.tables.entries(store.tables.load(CODE).key)) == ticks(1, 2)


async def test_a_failed_transaction_leaves_nothing(store):
    storage, ticket = store.content.for_game(GAME), StoredTicket(b"t", 1, "tictactoe", "Ann")
    with pytest.raises(StoreError):
        async with store.database.transaction():
            storage.remember({"seen": 1})
            assert storage.recall() == {"seen": 1}
            store.tickets.add(ticket)
            store.tickets.add(ticket)
    assert (storage.recall(), store.tickets.all()) == ({}, [])


async def test_content_is_text_whatever_it_says(store, open_store):
    name = "?%s'; DROP TABLE catalog; --"
    async with store.database.transaction():
        digest = store.content.put(Content(["é"], "one"))
        store.catalog.put(CatalogEntry(Place("", GAME.name, name), digest, "one"), 1)
    storage = open_store().content.for_game(GAME)
    assert storage.content(storage.catalog()[name], list[str]) == ["é"]


def test_processes_that_start_together_and_lock_shared_rows_lose_no_update(where):
    async def count():
        with closing(Database(where)) as database:
            storage = Store(database).content.for_game(GAME)
            for _ in range(25):
                async with database.transaction():
                    database.lock_shared_rows()
                    storage.remember({"count": storage.recall().get("count", 0) + 1})
            return storage.recall()["count"]

    with ThreadPoolExecutor() as pool:
        assert max(pool.map(lambda _: asyncio.run(count()), range(4))) == 100


async def test_a_stuck_writer_is_an_error_and_not_a_wait_without_end(store, open_store):
    other = open_store().database
    async with store.database.transaction():
        store.database.lock_shared_rows()
        with pytest.raises(StoreError, match="lock"):
            async with other.transaction():
                other.lock_shared_rows()
    for database in (other, store.database):
        async with database.transaction():
            database.lock_shared_rows()


def test_a_newer_format_is_refused(store, where):
    store.database.execute("UPDATE format SET version = 99")
    with pytest.raises(Invalid, match="newer gamenight"):
        Database(where)
