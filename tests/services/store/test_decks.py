"""Counting and dealing from the store's index, against the storage that reads whole decks."""

import asyncio
import random
from collections import Counter

import msgspec
import pytest

from gamenight import Content, name_key
from gamenight.errors import NotFound
from gamenight.games.taboo import Taboo
from gamenight.games.taboo.decks import Card
from gamenight.rules.memory_storage import MemoryStorage
from gamenight.services.store import content, decks, schema
from gamenight.services.store.catalog import CatalogEntry, Place

GAME = Taboo()


def deck(numbers, mark="x"):
    return [Card(f"word{n}", [mark]) for n in numbers]


async def upload(store, name, cards, scope=""):
    await store.content.save(GAME.name, Content(cards, ""), 0)
    async with store.database.transaction():
        digest = store.content.put(Content(cards, ""))
        store.catalog.put(CatalogEntry(Place(scope, GAME.name, name), digest, ""), 0)
    return digest


async def deal(store, digests, count, scope=""):
    storage = store.content.for_game(GAME, scope)
    async with store.database.transaction():
        return [storage.deal_card(digests, Card, roll) for roll in range(count)]


async def test_random_mixes_deal_as_the_simple_storage_does(open_store):
    rng, stores, model = random.Random(0), [open_store(), open_store()], MemoryStorage()
    # This puts the later decks' words on both sides of the end of a page.
    await upload(stores[0], "filler", deck(range(20, decks.PAGE_WORDS + 10)))
    stored, cards, repeats = {}, {}, 0
    for step in range(400):
        store, name = rng.choice(stores), f"deck{step}"
        if step % 60 == 0:
            words = [rng.choice([f"word{n}", f"WORD{n}"]) for n in rng.sample(range(60), 25)]
            cards[name] = [Card(word, [name]) for word in words]
            stored[name] = await upload(store, name, cards[name])
            model.add(name, cards[name])
        mix = rng.sample(list(stored), rng.randint(1, min(3, len(stored))))
        ours, theirs = [stored[each] for each in mix], [model.digests[each] for each in mix]
        storage = store.content.for_game(GAME)
        assert storage.count_cards(ours) == model.count_cards(theirs)
        async with store.database.transaction():
            card, is_repeat = storage.deal_card(ours, Card, step)
        if is_repeat:
            repeats += 1
            assert (card, True) == model.deal_card(theirs, Card, step)
        else:
            assert card == {name_key(c.word): c for n in mix for c in cards[n]}[name_key(card.word)]
            assert f"seen:{name_key(card.word)}" not in model.memory
            model.remember({"deals": step + 1, f"seen:{name_key(card.word)}": step + 1})
        assert storage.recall() == model.memory
    assert 0 < repeats < 400


async def test_every_unseen_card_is_as_likely(store):
    await upload(store, "filler", deck(range(decks.PAGE_WORDS + 1)))
    digests = [await upload(store, "few", deck([0, 1, 300, decks.PAGE_WORDS]))]
    storage, counts = store.content.for_game(GAME), Counter()
    async with store.database.transaction():
        for roll in range(400):
            counts[storage.deal_card(digests, Card, roll)[0].word] += 1
            store.database.rows("DELETE FROM seen")
    assert len(counts) == 4 and min(counts.values()) > 70


async def test_a_club_has_its_own_memory(store):
    digests = [await upload(store, "main", deck(range(3)))]
    await deal(store, digests, 2, "club")
    assert store.content.for_game(GAME, "club").count_cards(digests) == (3, 1)
    assert store.content.for_game(GAME).count_cards(digests) == (3, 3)


async def test_uploads_at_the_same_time_do_not_share_numbers(open_store):
    stores = [open_store() for _ in range(3)]
    digests = await asyncio.gather(
        *(upload(store, str(n), deck(range(5 * n, 5 * n + 9))) for n, store in enumerate(stores))
    )
    assert stores[0].content.for_game(GAME).count_cards(digests) == (19, 19)


async def test_an_upgrade_keeps_decks_and_card_memory(open_store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "FORMAT", 2)
        old = open_store()
        async with old.database.transaction():
            rows = [("old", msgspec.msgpack.encode(deck(range(4)))), ("damaged", b"\xc1")]
            old.database.execute_many("INSERT INTO contents VALUES (?, ?)", rows)
            seen = {"seen:word2": 5, "seen:word0": 9, "seen:word3": 6, "seen:word7": 1, "deals": 9}
            old.content.for_game(GAME).remember(seen)
            old.database.execute("UPDATE memory SET value = ? WHERE key = 'seen:word3'", b"\xc1")
    async with old.database.transaction():
        old.database.migrate()
    store = open_store()
    dealt = [(card.word[-1], is_repeat) for card, is_repeat in await deal(store, ["old"], 5)]
    assert dealt == [("1", False), ("3", True), ("2", True), ("0", True), ("1", True)]
    storage = store.content.for_game(GAME)
    assert storage.count_cards([await upload(store, "new", deck([7, 8]))]) == (2, 1)
    with pytest.raises(NotFound, match="no readable deck"):
        storage.count_cards(["damaged"])


@pytest.mark.parametrize("seen", [29_990, 30_000])
async def test_a_large_deck_and_memory_are_not_read_whole(store, open_store, monkeypatch, seen):
    digests = [await upload(store, "large", deck(range(30_000), "a forbidden word"))]
    async with store.database.transaction():
        rows = "WITH RECURSIVE s (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n + 1 < ?)"
        columns = "'', 'taboo', 'seen:word' || n, ?, 1"
        store.database.rows(f"INSERT INTO memory {rows} SELECT {columns} FROM s", seen, b"\x01")
        decks.index_all(store.database)
    restarted, read = open_store(), []
    rows = restarted.database._driver.rows

    def record(*query):
        read.extend(found := rows(*query))
        return found

    monkeypatch.setattr(restarted.database._driver, "rows", record)
    assert restarted.content.for_game(GAME).count_cards(digests) == (30_000, 30_000 - seen)
    [(_, is_repeat)] = await deal(restarted, digests, 1)
    assert is_repeat == (seen == 30_000)
    assert len(read) < 30
    assert sum(len(cell) for row in read for cell in row if isinstance(cell, bytes)) < 50_000


@pytest.mark.parametrize("column", ["decks.pages", "cards.cards"])
async def test_a_damaged_deck_fails_alone_and_an_upload_repairs_it(store, column):
    bad, good = await upload(store, "bad", deck([1])), await upload(store, "good", deck([1, 2]))
    table, column = column.split(".")
    store.database.execute(f"UPDATE {table} SET {column} = ? WHERE digest = ?", b"\xc1", bad)
    with pytest.raises(msgspec.DecodeError):
        await deal(store, [bad], 1)
    assert [is_repeat for _, is_repeat in await deal(store, [good], 2)] == [False, False]
    await upload(store, "bad", deck([1]))
    assert await deal(store, [bad], 1) == [(*deck([1]), True)]


async def test_a_damaged_value_in_memory_fails_only_those_who_read_it(store):
    storage = store.content.for_game(GAME)
    storage.remember({"bad": 1, "good": 2})
    store.database.execute("UPDATE memory SET value = ? WHERE key = 'bad'", b"\xc1")
    assert (storage.recall()["good"], storage.recall().get("other")) == (2, None)
    with pytest.raises(NotFound, match="'bad' is damaged"):
        storage.recall().get("bad")
    storage.remember({"bad": None})
    assert storage.recall() == {"good": 2}


async def test_decoded_content_is_cached_up_to_a_size(store, monkeypatch):
    monkeypatch.setattr(content, "MAX_CACHED_BYTES", 2500)
    digests = [await upload(store, letter, [letter * 1000]) for letter in "abc"]
    storage = store.content.for_game(GAME)
    first, _, last = [storage.content(digest, list[str]) for digest in digests]
    assert storage.content(digests[2], list[str]) is last
    again = storage.content(digests[0], list[str])
    assert again == first and again is not first
