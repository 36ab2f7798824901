"""Teams stay playable, and teams and turns go on from one game to the next."""

import pytest
from taboo_table import ANN, BOB, CY, DI, ED, FLO, NAMES, Table

from gamenight import Result
from gamenight.games.taboo.messages import Appointed, Moved, Stalled
from gamenight.games.taboo.phases import HOLD_S, REBALANCE_S, STALL_S


def next_game(table, names, **options):
    following = Table(0, start=False, carried=table.match.carry_over(), **options)
    for name in names:
        following.join(name)
    following.start()
    return following


def named_teams(table):
    return [{table.players[seat].name for seat in team} for team in table.teams]


def play_out(table):
    """Returns the cluegivers' names."""
    while table.phase != "over":
        table.play_turn()
    called = [event.seat for event in table.events(Appointed) if event.role == "cluegiver"]
    return [table.players[seat].name for seat in called]


@pytest.mark.parametrize("mode", ["voice", "typed"])
def test_a_team_of_one_pauses_and_gets_a_player_with_the_time_left(mode):
    table = Table(5, mode=mode).begin()
    table.wait(60)
    if mode == "voice":
        table.type(table.turn.observer, "ok")
    table.begin().wait(15)
    observer = table.turn.observer
    table.leave(DI)
    assert (table.phase, table.view().stall, table.card) == ("stalled", "rebalancing", None)
    table.wait(REBALANCE_S)
    (moved,) = table.events(Moved)
    assert moved.automatic and moved.seat != observer and moved.seat in table.teams[1]
    assert (table.phase, table.turn.cluegiver, table.turn.reserve_s) == ("ready", BOB, 45)
    assert "to even the teams" in table.told(None)


def test_a_team_of_one_still_observes_and_its_player_has_that_turn_to_come_back():
    table = Table(5)
    table.drop(DI)
    table.play_turn()
    assert (table.phase, table.match.waiting_on()) == ("stalled", [DI])
    table.come_back(DI)
    assert table.phase == "ready" and not table.events(Moved)


def test_the_host_can_choose_who_moves():
    table = Table()
    table.leave(CY, ED)
    table.type(ANN, "move Flo")
    table.wait(REBALANCE_S)
    assert (table.phase, table.teams) == ("ready", [[ANN, FLO], [BOB, DI]])


def test_comings_and_goings_do_not_put_off_the_rebalancing():
    table = Table(8)
    table.leave(CY, ED, 6)
    table.wait(REBALANCE_S - 1)
    table.drop(FLO)
    table.wait(1)
    assert table.phase == "ready" and len(table.events(Stalled)) == 1


def test_a_cluegiver_who_does_not_come_back_leaves_nobody_giving_clues_to_nobody():
    table = Table(4).begin()
    table.drop(ANN)
    assert table.phase == "held"
    table.wait(HOLD_S)
    assert table.view().stall == "short"
    table.join()
    assert (table.phase, table.turn.cluegiver) == ("ready", CY)


@pytest.mark.parametrize("ending", ["wait", "stop"])
def test_a_team_of_one_does_not_lose(ending):
    table = Table(4)
    table.play_turn(3)
    table.refuses(ANN, "stop", "only while it lacks players")
    table.leave(DI)
    table.refuses(BOB, "stop", "Only the host")
    table.wait(STALL_S) if ending == "wait" else table.type(ANN, "stop")
    assert table.match.result() == Result([], [3, 0, 3, 0], "team B was short of players", True)


def test_the_host_wins_nothing_by_stopping_while_the_other_team_is_offline():
    table = Table(4)
    table.play_turn(3)
    table.drop(BOB, DI)
    table.type(ANN, "stop")
    assert table.match.result().winners == []


@pytest.mark.parametrize(("mode", "phase"), [("voice", "clueing"), ("typed", "stalled")])
def test_a_guesser_needs_a_connection_only_to_type(mode, phase):
    table = Table(4, mode=mode).begin()
    table.drop(CY)
    assert table.phase == phase


def test_on_a_call_the_cluegiver_can_start_for_teammates_whose_phones_are_asleep():
    table = Table(4)
    table.drop(CY)
    table.refuses(ANN, "start", "No turn is waiting")
    table.refuses(BOB, "start anyway", "team A's turn")
    table.type(ANN, "start anyway")
    assert (table.phase, table.turn.cluegiver, table.turn.reserve_s) == ("clueing", ANN, 30)
    table.leave(CY)
    table.refuses(ANN, "start anyway", "no teammate")
    typed = Table(4, mode="typed")
    typed.drop(CY)
    typed.refuses(ANN, "start anyway", "must be online")


def test_eight_players_all_give_clues_in_two_games_of_two_rounds_in_the_same_teams():
    first = Table(8, start=False, rounds=2)
    first.type(ANN, "move Cy")
    first.type(ANN, "move Di")
    first.start()
    early = play_out(first)
    second = next_game(first, reversed(NAMES[:8]), rounds=2)
    assert named_teams(second) == named_teams(first)
    assert sorted(early + play_out(second)) == sorted(NAMES[:8])
    assert play_out(next_game(second, NAMES[:8], rounds=2)) == early


def test_someone_who_sits_out_a_game_keeps_their_team_and_their_place():
    first = Table(rounds=2)
    play_out(first)
    second = next_game(first, NAMES[:5], rounds=1)
    assert play_out(second) == ["Ed", "Bob"]
    third = next_game(second, ["Flo", *NAMES[:5]], rounds=1)
    assert named_teams(third) == named_teams(first)
    assert play_out(third) == ["Ann", "Flo"]


def test_newcomers_fill_the_gaps_whenever_they_sit_down_and_give_clues_first():
    first = Table(4, rounds=2)
    play_out(first)
    second = next_game(first, ["Zoe", "Ann", "Cy", "Bob"], rounds=1)
    assert named_teams(second) == [{"Ann", "Cy"}, {"Bob", "Zoe"}]
    assert play_out(second) == ["Ann", "Zoe"]


def test_carried_teams_that_cannot_play_are_mended_at_the_start():
    first = Table(8, rounds=1)
    play_out(first)
    second = next_game(first, NAMES[:8:2])
    assert [len(team) for team in second.teams] == [2, 2] and second.phase == "ready"


def test_the_last_turn_stays_in_view_when_the_game_is_over():
    table = Table(4, rounds=1, mode="typed").begin()
    table.wait(60)
    word = table.begin().card.word
    table.type(DI, word)
    table.wait(60)
    last = table.view().last
    assert (table.phase, last.team, last.points, last.played[0].word) == ("over", "B", 1, word)
