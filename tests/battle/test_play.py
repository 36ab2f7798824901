import sys

import pytest
from battle import toys
from msgspec.structs import force_setattr

from gamenight import Bot, Invalid, RandomBot
from gamenight.errors import InternalError
from gamenight.games.rummy import Discard, Expert, Greedy, Nop, Rummy
from gamenight.games.tictactoe import TicTacToe
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play


def play_one(game, *bots, number=1):
    battle = make_battle(game, [bot.__name__ for bot in bots], {}, 1, 0)
    return play(battle, bots, battle.plan(number))


def scripted(*answers):
    remaining = iter(answers)

    class Scripted(Bot):
        def move(self, view, moves):
            return next(remaining)

    return Scripted


def test_a_bot_gets_public_events_and_its_own():
    received = {0: [], 1: [], 2: []}

    class Listener(RandomBot):
        def on_event(self, event):
            received[self.seat] += event.words
            event.words.clear()

    play_one(toys.Taps(), Listener, Listener, Listener)
    assert received == {seat: ["for all", f"for {seat}"] for seat in range(3)}


def test_changing_the_view_or_the_moves_changes_nothing():
    class Vandal(RandomBot):
        def move(self, view, moves):
            move = super().move(view, moves)
            view.cells[:] = "X" * 9
            view.line = (0, 1, 2)
            moves.clear()
            return move

    for number in range(1, 21):
        honest = play_one(TicTacToe(), RandomBot, RandomBot, number=number)
        assert play_one(TicTacToe(), Vandal, Vandal, number=number) == honest


def test_a_games_own_bot_gets_copies_of_what_it_could_change():
    class Vandal(RandomBot):
        def move(self, view, moves):
            view.log.append(self.seat)
            return moves[0]

    class Vandalised(toys.Taps):
        bots = {"vandal": Vandal}

    assert play_one(Vandalised(), Vandal, Vandal) == play_one(toys.Taps(), RandomBot, RandomBot)


def test_anyone_elses_bot_gets_copies_even_of_what_is_frozen():
    class Vandal(Greedy):
        def move(self, view, moves):
            move = super().move(view, moves)
            force_setattr(view.options, "deals", 2)
            for other in moves:
                if isinstance(other, Discard):
                    force_setattr(other, "card", "As")
            return move

    assert play_one(Rummy(), Vandal, Nop) == play_one(Rummy(), Greedy, Nop)


def test_an_unlisted_answer_is_checked_even_from_a_games_own_bot():
    class Clumsy(Nop):
        def discard(self, view, cards):
            return 7

    class WithClumsy(Rummy):
        bots = {"clumsy": Clumsy}

    assert "is not a move" in play_one(WithClumsy(), Clumsy, Nop).forfeit.details


@pytest.mark.parametrize("number", range(1, 5))
def test_bots_play_the_same_with_and_without_copies(number):
    own = (Expert, Greedy, Nop)
    outside = [type(bot.__name__, (bot,), {}) for bot in own]
    assert play_one(Rummy(), *own, number=number) == play_one(Rummy(), *outside, number=number)


@pytest.mark.parametrize("hook", ["on_event", "on_game_event"])
def test_a_rummy_strategy_gets_events_through_either_hook(hook):
    received = []
    listener = type("Listener", (Greedy,), {hook: lambda self, event: received.append(event)})
    play_one(Rummy(), listener, Nop)
    assert [type(received[n]).__name__ for n in (0, -1)] == ["DealStarted", "DealEnded"]


def test_seats_out_of_turn_are_asked_first():
    assert play_one(toys.Snap(), scripted(), RandomBot).winners == [1]


def test_a_seat_out_of_turn_may_pass():
    outcome = play_one(toys.Snap(), RandomBot, scripted(None, None, None))
    assert (outcome.winners, outcome.forfeit) == ([0], None)


def test_two_illegal_moves_in_a_row_are_forgiven():
    clumsy = scripted(*[toys.Tap(9), None, toys.Tap()] * 2)
    assert play_one(toys.Taps(), clumsy, RandomBot).forfeit is None


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (toys.Tap(9), "Tap(force=9): Too hard."),
        (None, "cannot pass"),
        (4, "4 is not a move"),
        (toys.Tap("x"), "is not a move"),
        (object(), "is not a move"),
    ],
)
def test_three_forfeit(answer, why):
    outcome = play_one(toys.Taps(), RandomBot, scripted(answer, answer, answer), RandomBot)
    assert (outcome.winners, outcome.scores) == ([0, 2], [])
    assert (outcome.forfeit.seat, outcome.forfeit.cause) == (1, "illegal")
    assert outcome.forfeit.details.count(why) == 3


@pytest.mark.parametrize("method", ["__init__", "on_event", "move"])
@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda *_: sys.exit()])
def test_raising_forfeits_with_the_bots_own_traceback(method, fault):
    forfeit = play_one(toys.Taps(), type("Bad", (RandomBot,), {method: fault}), RandomBot).forfeit
    assert (forfeit.seat, forfeit.cause) == (0, "raised")
    assert forfeit.details.count('File "') == 1
    assert "test_play.py" in forfeit.details


def test_time_jumps_to_a_deadline_when_nobody_moves():
    assert play_one(toys.Timed(), RandomBot, RandomBot).winners == [1]


def test_effects_are_answered_before_the_next_move():
    logs = []

    class Recorder(RandomBot):
        def move(self, view, moves):
            logs.append(view.log)
            return moves[0]

    play_one(toys.SendsEffects(), Recorder, Recorder)
    assert logs == [[42], [42, 1]]


def test_a_game_that_opens_early_is_told_of_each_seat():
    assert play_one(toys.Early(), RandomBot, RandomBot, RandomBot).winners == [2]


@pytest.mark.parametrize(
    ("game", "error", "why"),
    [
        (toys.Mute(), Invalid, "lists none"),
        (toys.Endless(), InternalError, "had not ended after 50 steps"),
    ],
)
def test_a_game_that_cannot_be_finished_says_why(game, error, why, monkeypatch):
    monkeypatch.setattr("gamenight.tools.battle.play.MAX_STEPS", 50)
    with pytest.raises(error, match=why):
        play_one(game, RandomBot, RandomBot)
