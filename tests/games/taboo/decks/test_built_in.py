"""The decks that come with the game."""

import re
import unicodedata
from collections import Counter
from importlib.resources import files

from gamenight import name_key
from gamenight.games.taboo.decks import built_in_decks, read_deck

CARDS = [card for deck in built_in_decks().values() for card in deck.value]


def repeats(keys):
    return [key for key, count in Counter(keys).items() if count > 1]


def test_decks_are_many_and_read_without_doubt():
    assert len(CARDS) >= 3000
    assert "tech" in built_in_decks()
    for name, deck in built_in_decks().items():
        assert re.fullmatch(r"[a-z]{3,10}", name)
        assert len(deck.value) >= 100
        assert deck.warnings == []


def test_no_word_comes_twice_even_spelled_apart_or_in_the_plural():
    def loose(word):
        letters = unicodedata.normalize("NFKD", name_key(word).removeprefix("the "))
        return "".join(filter(str.isalnum, letters)).removesuffix("s")

    assert repeats(loose(card.word) for card in CARDS) == []


def test_each_card_forbids_five_words_besides_its_own():
    for card in CARDS:
        own = set(re.findall(r"\w+", name_key(card.word))) | {name_key(card.word)}
        assert len(card.forbidden) == 5, card
        assert len({name_key(word) for word in card.forbidden} - own) == 5, card


def test_no_two_cards_forbid_the_same_five():
    assert repeats(frozenset(map(name_key, card.forbidden)) for card in CARDS) == []


def test_a_built_in_deck_is_what_uploading_its_file_would_give():
    for name, deck in built_in_decks().items():
        file = files("gamenight.games.taboo.decks") / "data" / f"{name}.csv"
        read = read_deck(file.read_bytes())
        assert (read.value, read.summary, read.warnings) == (deck.value, deck.summary, [])
