import pytest
from msgspec import Struct

from gamenight import Invalid
from gamenight.games.symbols import Symbols
from gamenight.games.tictactoe import TicTacToe
from gamenight.rules.options import (
    TableOptions,
    defaults_by_game,
    describe_option,
    parse_settings,
    resolve_options,
    split_options,
)


class PartyOptions(Struct, frozen=True):
    wrap: bool = False


class Party(TicTacToe):
    title = "Party"
    max_seats = 6
    table_defaults = {"grace": 0}
    options_type = PartyOptions


SYMBOLS, PARTY = Symbols(), Party()
GAMES = {"symbols": SYMBOLS, "party": PARTY}


def test_settings():
    assert parse_settings(["Rows = 2", "a=b=c", "x=", "rows=3"]) == {
        "rows": "3",
        "a": "b=c",
        "x": "",
    }


@pytest.mark.parametrize("word", ["rows", "=2", ""])
def test_a_setting_needs_a_key_and_an_equals_sign(word):
    with pytest.raises(Invalid, match="key=value"):
        parse_settings([word])


def test_defaults_come_from_the_game_then_from_every_table():
    expected = {"wrap": False, "seats": 6, "grace": 0, "clock": 0, "rejoin": "code"}
    assert resolve_options(PARTY, {}) == expected


def test_text_is_read_as_the_options_type():
    values = resolve_options(PARTY, {"wrap": "true", "seats": "3", "grace": 5, "rejoin": "name"})
    assert split_options(PARTY, values) == (PartyOptions(True), TableOptions(3, 5, 0, "name"))
    assert resolve_options(PARTY, values) == values


@pytest.mark.parametrize(
    ("game", "chosen", "why"),
    [
        (SYMBOLS, {"size": "4"}, "no option 'size'; it has rows, cols, seats"),
        (SYMBOLS, {"rows": "many"}, "rows cannot be 'many': expected int"),
        (SYMBOLS, {"rows": "10"}, "rows cannot be '10': expected int <= 9"),
        (SYMBOLS, {"rows": 3, "cols": 3}, "3 x 3 is 9"),
        (SYMBOLS, {"seats": 3}, "is for 2 players"),
        (PARTY, {"seats": 1}, "is for 2 to 6 players"),
        (PARTY, {"clock": -1}, "clock cannot be -1"),
        (PARTY, {"grace": None}, "grace cannot be None"),
        (PARTY, {"rejoin": "face"}, "rejoin cannot be 'face'"),
        (PARTY, {"wrap": "perhaps"}, "wrap cannot be 'perhaps'"),
    ],
)
def test_refusals(game, chosen, why):
    with pytest.raises(Invalid, match=why):
        resolve_options(game, chosen)


def test_descriptions():
    assert describe_option(SYMBOLS, "rows") == "rows in the grid"
    assert describe_option(PARTY, "wrap") == ""


def test_a_setting_for_one_game_beats_one_for_all():
    assert defaults_by_game(GAMES, {"party.clock": "9", "clock": "5", "rows": "2"}) == {
        "symbols": {"clock": "5", "rows": "2"},
        "party": {"clock": "9"},
    }


@pytest.mark.parametrize("key", ["size", "party.rows", "chess.clock"])
def test_a_setting_that_no_game_takes(key):
    with pytest.raises(Invalid, match=f"No game has the option {key}"):
        defaults_by_game(GAMES, {key: "2"})


def test_defaults_are_checked_at_once():
    with pytest.raises(Invalid, match="rows cannot be"):
        defaults_by_game(GAMES, {"rows": "0"})
