import itertools

import pytest

from gamenight.games.taboo.decks import Card
from gamenight.games.taboo.matching import find_taboo_word, guesses_word

ROCK = [
    "Rock 'n' roll",
    "rock and roll",
    "rock’n’roll",
    "Rock ‘n Roll",
    "rock-n-roll",
    "rock & roll",
]


@pytest.mark.parametrize(
    ("forbidden", "clue", "caught"),
    [
        ("thin/thick", "it is thin", "thin"),
        ("thin / thick", "THICK ones", "thick"),
        ("ice cream/gelato", "like ice creams", "ice cream"),
        ("猫/犬", "犬です", "犬"),
        ("AC/DC", "acdc", "AC/DC"),
        ("thin/thick", "think", None),
        ("24/7", "7 days", None),
        ("km/h", "it starts with h", None),
        ("snow", "s n o w", "snow"),
    ],
)
def test_a_slash_forbids_the_words_on_both_sides(forbidden, clue, caught):
    assert find_taboo_word(clue, Card("Sock", [forbidden])) == caught


def test_a_lone_n_is_and():
    for written, typed in itertools.product(ROCK, repeat=2):
        assert guesses_word(typed, Card(written, []))
        assert find_taboo_word(f"he sang {typed}", Card("Elvis", [written])) == written
    assert guesses_word("rocknroll", Card(ROCK[0], []))
    assert not guesses_word("rock or roll", Card(ROCK[0], []))
