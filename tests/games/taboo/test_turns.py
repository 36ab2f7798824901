import pytest
from taboo_table import ANN, BOB, CY, DI, ED, FLO, GAME, Table

from gamenight import InvalidMove, Result
from gamenight.games.taboo.messages import Begin, Buzz, Clue, Confirm, Got, Skip, Started, Warned
from gamenight.games.taboo.phases import STALL_S


def test_teams_alternate_and_cluegivers_rotate():
    table, cluegivers = Table(5, rounds=4), []
    while table.turn:
        cluegivers.append(table.turn.cluegiver)
        assert table.turn.observer % 2 != table.turn.cluegiver % 2
        table.play_turn()
    assert cluegivers == [ANN, BOB, CY, DI, ED, BOB, ANN, DI]


def test_the_observer_is_drawn():
    assert {Table(seed=seed).turn.observer for seed in range(20)} == {BOB, DI, FLO}


def test_the_highest_score_wins():
    table = Table(4, rounds=1)
    table.play_turn(1)
    assert table.match.result() is None
    table.play_turn(3)
    assert table.match.result() == Result([BOB, DI], [1, 3, 1, 3], "3 to 1 for team B")
    table.refuses(ANN, "score a 9", "over")


def test_a_tie():
    table = Table(4, rounds=1)
    table.play_turn(2)
    table.play_turn(2)
    assert table.match.result() == Result([], [2, 2, 2, 2], "2 all")


def test_the_clock_starts_with_the_cluegiver():
    table = Table()
    table.wait(59)
    assert table.card is None
    table.refuses(CY, "start", "Only the cluegiver")
    table.refuses(ANN, Begin(2), "Too late")
    table.begin()
    table.refuses(ANN, "start", "No turn is waiting")
    table.wait(59.9)
    assert table.phase == "clueing"
    table.wait(0.1)
    assert table.phase == "review"


@pytest.mark.parametrize(("seconds", "marks"), [(60, [30, 10]), (30, [10]), (10, [])])
def test_warnings(seconds, marks):
    table = Table(seconds=seconds).begin()
    for left in range(seconds, 0, -1):
        assert GAME.text.prompt(table.view(ANN), table.scene(ANN)).endswith(f"({left} s)")
        assert table.events(Warned) == [Warned(mark) for mark in marks if mark >= left]
        table.wait(1)


def test_a_late_wake_up_does_not_lengthen_the_turn():
    table = Table().begin()
    table.match.table.now = 61
    table.refuses(ANN, Got(1), "not running")
    table.wait(0)
    assert table.phase == "review"


def test_a_voice_turn():
    table = Table().begin()
    observer, words = table.turn.observer, []
    for seat, line in [(ANN, ""), (ANN, "skip"), (observer, "buzz"), (ANN, "")]:
        words.append(table.card.word)
        table.type(seat, line)
    words.append(table.card.word)
    table.wait(60)
    outcomes = ["guessed", "skipped", "buzzed", "guessed", "unfinished"]
    assert [card.outcome for card in table.turn.played] == outcomes
    assert all(word in table.draw(None) for word in words)
    assert table.scores == [0, 0]
    table.type(observer, "ok")
    assert table.scores == [2, 0]


def test_each_action_belongs_to_a_role():
    table = Table().begin()
    table.refuses(CY, Got(1), "Only the cluegiver")
    table.refuses(table.turn.observer, "skip", "Only the cluegiver")
    table.refuses(ANN, "buzz", "Only the observer")
    table.refuses(ANN, Clue(1, "hello"), "spoken")
    table.refuses(table.turn.observer, "ok", "when its time is up")


def test_an_answer_to_an_earlier_card_is_refused():
    table = Table().begin()
    table.act(table.turn.observer, Buzz(1))
    table.refuses(ANN, Got(1), "Too late")
    table.refuses(ANN, Skip(1), "Too late")
    table.refuses(table.turn.observer, Buzz(1), "Too late")


def test_a_buzz_that_crosses_with_enter_voids_the_card_that_the_observer_saw():
    table = Table().begin()
    table.act(ANN, Got(1))
    in_hand = table.card
    table.act(table.turn.observer, Buzz(1))
    assert (table.turn.tally, table.card) == (0, in_hand)
    table.act(ANN, Got(2))
    table.act(ANN, Got(3))
    table.refuses(table.turn.observer, Buzz(2), "Too late")


def test_the_observer_enters_the_count():
    table = Table().begin()
    table.type(ANN, "skip")
    table.wait(60)
    observer = table.turn.observer
    table.refuses(ANN, "2", "Only the observer")
    table.refuses(observer, "3", "from 0 to 2")
    table.refuses(observer, "-1", "from 0 to 2")
    table.refuses(ANN, Got(2), "not running")
    for seat in (ANN, observer):
        with pytest.raises(InvalidMove):
            table.type(seat, "")
    table.type(observer, "1")
    assert table.scores == [1, 0]
    table.refuses(observer, Confirm(1, 1), "Too late")


def test_the_tally_stands_after_a_minute():
    table = Table().begin()
    table.type(ANN, "")
    table.wait(119)
    assert table.scores == [0, 0]
    table.wait(1)
    assert (table.scores, table.turn.team) == ([1, 0], "B")


def test_a_review_passes_from_an_observer_who_drops():
    table = Table().begin()
    table.wait(90)
    table.drop(first := table.turn.observer)
    assert table.turn.observer != first
    assert table.match.deadline() == 120


def test_offline_players_are_passed_over():
    table = Table(7, start=False)
    table.drop(ANN, BOB, DI)
    table.start()
    assert table.match.waiting_on() == [CY]
    assert table.turn.observer == FLO
    table.drop(CY)
    assert table.turn.cluegiver == ED


def test_a_cluegiver_who_does_not_start_is_passed_over_and_then_the_team():
    table = Table(4)
    table.wait(60)
    assert table.turn.cluegiver == CY
    assert "Ann did not start in time" in table.told(None)
    table.wait(60)
    assert table.turn.cluegiver == BOB


def test_others_coming_and_going_give_the_cluegiver_no_more_time():
    table = Table()
    table.wait(50)
    table.drop(table.turn.observer)
    table.join()
    assert table.match.deadline() == 60


@pytest.mark.parametrize("role", ["cluegiver", "observer"])
@pytest.mark.parametrize("returns", [True, False])
def test_a_drop_stops_the_clock_until_a_return_or_a_takeover(role, returns):
    table = Table().begin()
    table.type(ANN, "")
    table.wait(35)
    seat, card = getattr(table.turn, role), table.card
    table.drop(seat)
    table.wait(29)
    assert (table.phase, table.card, table.match.waiting_on()) == ("held", None, [seat])
    table.refuses(ANN, Got(2), "not running")
    if returns:
        table.come_back(seat)
    else:
        table.wait(1)
    assert (getattr(table.turn, role) == seat) == returns
    assert table.card not in (None, card)
    assert table.events(Started)[-1] == Started(25)
    table.wait(24)
    assert table.phase == "clueing"
    table.wait(1)
    assert (table.phase, table.turn.tally) == ("review", 1)


def test_a_second_drop_does_not_extend_the_hold():
    table = Table().begin()
    table.drop(ANN)
    table.wait(20)
    table.drop(table.turn.observer)
    table.come_back(ANN)
    assert table.phase == "held"
    table.wait(10)
    assert (table.phase, table.turn.cluegiver) == ("clueing", ANN)


def test_a_guesser_dropping_stops_nothing():
    table = Table().begin()
    card = table.card
    table.drop(CY)
    assert table.card == card


def test_nobody_waits_for_a_leaver():
    table = Table().begin()
    table.leave(ANN)
    assert (table.phase, table.turn.cluegiver) == ("clueing", CY)


def test_with_a_whole_team_offline_the_game_pauses_and_says_so():
    table = Table(4).begin()
    table.wait(15)
    table.drop(BOB, DI)
    table.wait(600)
    assert "All of team B is offline" in table.told(ANN)
    assert "paused" in table.draw(ANN)
    table.come_back(DI)
    assert (table.phase, table.turn.cluegiver, table.turn.observer) == ("ready", ANN, DI)
    table.begin()
    assert table.events(Started)[-1] == Started(45)


def test_a_move_or_a_newcomer_ends_the_pause():
    for remedy in (Table.join, lambda table: table.type(ANN, "move Cy")):
        table = Table(5)
        table.leave(BOB, DI)
        remedy(table)
        assert table.phase == "ready"


def test_a_team_that_stays_away_ends_the_game_as_it_stands():
    table = Table(4).begin()
    table.type(ANN, "")
    table.drop(BOB, DI)
    table.wait(STALL_S)
    result = table.match.result()
    assert (result.winners, result.forfeit) == ([ANN, CY], True)
