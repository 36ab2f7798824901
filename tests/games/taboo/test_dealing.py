import pytest
from taboo_table import ANN, GAME, Table, make_cards

from gamenight import Invalid
from gamenight.games.taboo.decks import Card
from gamenight.games.taboo.messages import Options, UsedUp
from gamenight.rules.memory_storage import MemoryStorage


def see(table, count):
    words = [table.begin().card.word]
    while len(words) < count:
        table.type(ANN, "skip")
        words.append(table.card.word)
    return words


def test_no_word_comes_twice_until_the_deck_is_used_up_and_then_the_oldest_first():
    storage = MemoryStorage(main=make_cards(300))
    tables = [Table(storage=storage) for _ in range(3)]
    words = [word for table in tables for word in see(table, 100)]
    assert len(set(words)) == 300
    assert not any(table.events(UsedUp) for table in tables)
    table = Table(storage=storage)
    assert see(table, 310) == words + words[:10]
    assert table.told(None).count("used up") == 1


def test_two_tables_with_the_same_dice_get_different_cards():
    storage = MemoryStorage(main=make_cards(20))
    tables, words = [Table(storage=storage).begin() for _ in range(2)], set()
    for table in tables * 10:
        words.add(table.card.word)
        table.type(ANN, "skip")
    assert len(words) == 20


def test_memory_survives_an_edit_of_the_deck():
    storage = MemoryStorage(main=make_cards(5))
    see(Table(storage=storage), 5)
    edited = [Card(card.word.upper(), ["changed"]) for card in make_cards(6)]
    storage.add("renamed", edited[::-1])
    assert see(Table(storage=storage, deck="renamed"), 1) == ["WORD5X"]


def test_only_cards_that_were_shown_are_used_up():
    table = Table(rounds=1)
    table.play_turn(2)
    table.wait(600)
    assert table.phase == "over"
    assert "197 of 200 cards unseen" in Table(storage=table.storage, start=False).draw(None)


def test_the_waiting_room_counts_again_when_someone_arrives():
    waiting = Table(1, start=False)
    see(Table(storage=waiting.storage), 3)
    waiting.join()
    assert waiting.view().unseen == 197


def test_decks_are_pinned_at_the_start():
    table = Table(start=False)
    table.storage.add("main", make_cards(9, "second"))
    table.start()
    table.storage.add("main", make_cards(9, "third"))
    assert all(word.startswith("second") for word in see(table, 12))


def test_mixing_decks():
    own = [Card("WORD0X", ["ours"])]
    storage = MemoryStorage(one=make_cards(3), two=make_cards(4, "other"), own=own)
    assert Table(storage=storage).view().cards == 7
    table = Table(storage=storage, deck="One, own,")
    assert sorted(see(table, 3)) == ["WORD0X", "word1x", "word2x"]


def test_an_unknown_deck_is_refused():
    with pytest.raises(Invalid, match="no deck 'tree'; there are one, two"):
        GAME.check_options(Options(deck="one,tree"), MemoryStorage(one=[], two=[]))


def test_content_is_wired_in():
    assert GAME.read_content(b"Cat,pet,purr\n").value == [Card("Cat", ["pet", "purr"])]
    decks = {name: deck.value for name, deck in GAME.built_in_content().items()}
    assert Table(storage=MemoryStorage(**decks)).begin().card.forbidden
