import pytest
from taboo_table import ANN, BOB, CY, DI, ED, FLO, GAME, Table

from gamenight import IllegalMove, Invalid
from gamenight.games.taboo.messages import Correct, Move
from gamenight.rules.options import resolve_options


def test_default_options():
    assert resolve_options(GAME, {}) == {
        "rounds": 10,
        "seconds": 60,
        "mode": "voice",
        "deck": "",
        "seats": 20,
        "grace": 0,
        "clock": 0,
        "rejoin": "name",
    }


@pytest.mark.parametrize("chosen", [{"rounds": "0"}, {"mode": "mime"}, {"seats": "3"}])
def test_bad_options(chosen):
    with pytest.raises(Invalid):
        resolve_options(GAME, chosen)


def test_a_newcomer_joins_the_team_with_fewer_online_and_a_on_a_tie():
    table = Table(4, start=False)
    assert table.teams == [[ANN, CY], [BOB, DI]]
    table.drop(DI)
    table.join()
    table.join()
    assert table.teams == [[ANN, CY, FLO], [BOB, DI, ED]]


def test_a_newcomer_can_guess_in_the_turn_under_way():
    table = Table(4, mode="typed").begin()
    table.type(table.join(), table.card.word)
    assert table.scores == [1, 0]


def test_everyone_sees_teams_scores_and_who_is_offline():
    table = Table()
    table.play_turn(2)
    table.drop(ED)
    table.leave(FLO)
    assert "Team A   2  Ann, Cy, Ed (offline)\n  Team B   0  Bob, Di" in table.draw(None)


def test_each_team_needs_two_to_start():
    table = Table(4, start=False)
    table.type(ANN, "move di")
    with pytest.raises(IllegalMove, match="Team B needs two"):
        table.start()
    table.type(ANN, "move Cy to team B")
    table.start()
    assert table.teams == [[ANN, DI], [BOB, CY]]


def test_moves_that_are_refused():
    table = Table(4).begin()
    table.refuses(BOB, "move Cy", "Only the host")
    table.refuses(ANN, "move Cy a", "already on team A")
    table.refuses(ANN, Move(-1, "A"), "no such player")
    table.refuses(ANN, Move(4, "A"), "no such player")
    table.refuses(ANN, Move(table.turn.observer, "A"), "has a role")
    table = Table(4)
    table.drop(DI)
    table.refuses(ANN, "move Bob", "nobody online")


def test_moving_a_cluegiver_who_has_not_started_replaces_them():
    table = Table()
    table.type(ANN, "move Ann")
    assert table.turn.cluegiver == CY


def test_the_host_corrects_a_score():
    table = Table()
    table.type(ANN, "score b 7")
    table.type(ANN, "score B -2")
    table.type(ANN, "score a+1")
    assert table.scores == [1, 5]
    assert "changed team B's score from 7 to 5" in table.told(None)
    table.refuses(BOB, "score b 9", "Only the host")
    table.refuses(ANN, "score a -2", "from 0")
    table.match.table.host = BOB
    table.type(BOB, "score b 9")
    Table(start=False).refuses(ANN, Correct("A", 1), "not started")
