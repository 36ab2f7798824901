import pytest
from taboo_table import ANN, CY, Table

from gamenight.games.taboo.messages import Buzz, Got, Undo


@pytest.mark.parametrize("line", ["", "skip", "buzz"])
def test_the_last_card_comes_back_and_the_next_is_not_wasted(line):
    table = Table().begin()
    seat, first = table.turn.observer if line == "buzz" else ANN, table.card
    table.type(seat, line)
    second = table.card
    undos = {each: table.view(each).turn.undo for each in [None, *range(6)]}
    assert {each: undo.word for each, undo in undos.items() if undo} == {seat: first.word}
    table.type(seat, "undo")
    assert (table.card, table.turn.tally) == (first, 0)
    table.refuses(seat, Undo(1), "no card to take back")
    table.type(ANN, "")
    assert table.card == second
    table.wait(60)
    assert [(card.word, card.outcome) for card in table.turn.played] == [
        (first.word, "guessed"),
        (second.word, "unfinished"),
    ]


def test_only_ones_own_last_card_can_be_undone_and_only_against_the_clock():
    table = Table().begin()
    table.type(ANN, "")
    table.refuses(table.turn.observer, Undo(1), "what you did yourself")
    table.type(ANN, "")
    table.refuses(ANN, Undo(1), "only the last card")
    table.wait(60)
    table.refuses(ANN, Undo(2), "no card")


def test_moves_that_were_on_their_way_do_not_touch_the_card_that_came_back():
    table = Table().begin()
    table.act(ANN, Got(1))
    table.act(ANN, Got(2))
    table.act(ANN, Undo(2))
    table.refuses(ANN, Got(3), "Too late")
    table.refuses(table.turn.observer, Buzz(3), "Too late")
    assert table.turn.tally == 1


def test_what_the_server_judged_stands():
    table = Table(mode="typed").begin()
    table.type(ANN, table.card.forbidden[0])
    table.refuses(ANN, "/undo", "what you did yourself")
    table.type(CY, table.card.word)
    table.refuses(CY, "/undo", "what you did yourself")
    assert table.scores == [1, 0]
