from pathlib import Path

import msgspec
import pytest
from taboo_table import ANN, CY, GAME, Table
from wcwidth import width

from gamenight import InvalidMove
from gamenight.games.taboo.decks import Card
from gamenight.games.taboo.messages import Clue, Move, Skip
from gamenight.rules.memory_storage import MemoryStorage


def parse(table, seat, line):
    return GAME.text.parse(line, table.view(seat), table.scene(seat))


def test_the_cluegivers_board():
    storage = MemoryStorage(main=[Card("Eiffel Tower", ["Paris", "France"])])
    table = Table(4, storage=storage)
    table.drop(3)
    assert table.begin().draw(ANN).splitlines() == [
        "Round 1 of 10: Ann gives clues for team A, Bob observes.",
        "  Team A   0  Ann (you), Cy",
        "  Team B   0  Bob, Di (offline)",
        "  +----------------------------------------",
        "  | Eiffel Tower",
        "  | Forbidden: Paris, France",
        "  +----------------------------------------",
    ]


def test_a_guessers_board_stands_still_through_a_voice_turn():
    table = Table()
    board = table.draw(CY)
    table.begin().type(ANN, "")
    table.wait(55)
    assert table.draw(CY) == board


def test_wide_text_fits_the_screen():
    storage = MemoryStorage(main=[Card("塔" * 60, ["很长的词" * 4] * 9)])
    table = Table(0, storage=storage, start=False)
    for number in range(20):
        table.join(f"{'名' * 18}{number}")
    table.start()
    board = table.begin().draw(ANN, colour=True, unicode=True)
    assert max(map(width, board.splitlines())) <= 80


def test_commands_among_free_text():
    table = Table(mode="typed").begin()
    free = [seat for seat in range(6) if GAME.text.takes_any_text(table.view(), table.scene(seat))]
    assert free == table.teams[0]
    assert parse(table, ANN, "SKIP") == parse(table, ANN, "/skip") == Skip(1)
    assert parse(table, ANN, "move Cy") == Clue(1, "move Cy")
    assert parse(table, ANN, "/move Cy") == Move(CY, "B")
    for line in ("", "/", "/skpi"):
        with pytest.raises(InvalidMove):
            parse(table, ANN, line)


def test_a_name_that_ends_like_a_team():
    table = Table(start=False)
    seat = table.join("Ann B")
    assert parse(table, ANN, "move ann b") == parse(table, ANN, "move Ann B b") == Move(seat, "B")


@pytest.mark.parametrize("line", ["", "3", "hello", "move", "move Zed", "score", "score c 1"])
def test_lines_that_are_no_move(line):
    for table in (Table(start=False), Table()):
        with pytest.raises(InvalidMove):
            parse(table, ANN, line)


def test_the_view_in_the_manual_is_a_real_one():
    manual = (Path(__file__).parents[3] / "docs/games/taboo.md").read_text(encoding="utf-8")
    table = Table(4, storage=MemoryStorage(main=[Card("Eiffel Tower", ["Paris", "France"])]))
    table.drop(3)
    example = manual.split("```json")[1].split("```")[0]
    assert msgspec.json.decode(example) == msgspec.to_builtins(table.begin().view(ANN))
