import pickle
from pathlib import Path
from random import Random

import pytest
from battle import toys

from gamenight import IllegalMove, Invalid, InvalidMove, Player, Simulator
from gamenight.errors import NotFound
from gamenight.games.eggdrop import Hint
from gamenight.games.rummy import CardDrawn, Draw, HandDealt, Rummy
from gamenight.games.tictactoe import Mark, Marked, TicTacToe

CONNECT_FOUR = Path(__file__).parents[2] / "examples/connect_four.py"


def play_on(table, seed=0):
    random = Random(seed)
    while not table.result:
        seat = table.waiting_on[0]
        table.step(seat, random.choice(table.moves(seat)))
    return table.events(0)


@pytest.mark.parametrize("game", ["tictactoe", TicTacToe, TicTacToe(), CONNECT_FOUR, "symbols"])
def test_a_game_is_played_to_its_end_and_no_further(game):
    table = Simulator(game, seed=1)
    first = table.moves(0)[0]
    play_on(table)
    assert (table.waiting_on, table.moves(0), table.moves(1)) == ([], [], [])
    with pytest.raises(IllegalMove, match="over"):
        table.step(0, first)


def test_a_seed_repeats_a_game_and_no_seed_does_not():
    def hand(seed):
        return Simulator("rummy", seed=seed).view(0).hand

    assert hand(0) == hand(0) != hand(1)
    assert hand(None) != hand(None)
    table = Simulator("rummy", seed=5)
    table.step(table.waiting_on[0], Draw())
    table.reset(0)
    assert table.view(0).hand == hand(0)


@pytest.mark.parametrize(
    ("options", "players", "names"),
    [
        (None, None, ["Player0", "Player1"]),
        ({"seats": "3"}, None, ["Player0", "Player1", "Player2"]),
        ({"seats": 6}, ["Ann", Player("Bob")], ["Ann", "Bob"]),
    ],
)
def test_players(options, players, names):
    table = Simulator("rummy", options, players=players)
    assert [player.name for player in table.players] == names
    assert len(table.view().hand_sizes) == len(names)


@pytest.mark.parametrize(
    ("game", "options", "more", "error", "why"),
    [
        ("rumy", None, {}, NotFound, "Did you mean rummy"),
        (int, None, {}, Invalid, "not a subclass"),
        ("rummy", {"dels": 1}, {}, Invalid, "no option 'dels'"),
        ("rummy", 3, {}, Invalid, "options is a dict"),
        ("rummy", None, {"players": 7}, Invalid, "2 to 6"),
        ("rummy", {"seats": 2}, {"players": 3}, Invalid, "do not fit"),
        ("rummy", None, {"players": "Ann"}, Invalid, "list of names"),
        ("rummy", None, {"seed": 0.5}, Invalid, "whole number"),
        ("eggdrop", {"level": "none such"}, {}, Invalid, "no level"),
    ],
)
def test_bad_arguments_are_named(game, options, more, error, why):
    with pytest.raises(error, match=why):
        Simulator(game, options, **more)


@pytest.mark.parametrize(
    ("seat", "action", "error"),
    [(1, Mark(0), IllegalMove), (0, Mark(9), IllegalMove), (0, 4, InvalidMove)]
    + [(seat, Mark(0), Invalid) for seat in (2, -1, None, "0")],
)
def test_a_refused_step_changes_nothing(seat, action, error):
    table = Simulator("tictactoe")
    with pytest.raises(error):
        table.step(seat, action)
    assert (table.view().cells, table.events()) == ([None] * 9, [])


def test_a_view_is_a_copy_and_a_move_may_be_plain_data():
    table = Simulator("tictactoe")
    before = table.view(0)
    before.cells[8] = "O"
    table.step(0, {"type": "mark", "cell": 4})
    assert (before.cells[4], table.view(0).cells[4], table.view(0).cells[8]) == (None, "X", None)
    assert table.events() == [Marked(0, 4)]


def test_each_seat_has_only_its_own_events_and_has_them_as_news_once():
    table = Simulator("rummy", seed=1)
    seat = table.waiting_on[0]
    dealt = table.new_events(seat)
    table.step(seat, Draw())
    assert dealt + table.new_events(seat) == table.events(seat)
    assert table.new_events(seat) == []
    for audience in (0, 1, None):
        private = [e for e in table.events(audience) if isinstance(e, HandDealt | CardDrawn)]
        assert {event.seat for event in private} == {audience} - {None}


def test_a_clone_is_independent_and_rolls_the_same_dice_unless_seeded():
    table = Simulator(Rummy, {"deals": 2}, seed=3)
    table.step(table.waiting_on[0], Draw())
    before = table.view(0), table.events(0)
    same, reseeded = play_on(table.clone()), play_on(table.clone(seed=4))
    assert (table.view(0), table.events(0)) == before
    assert play_on(pickle.loads(pickle.dumps(table))) == play_on(table) == same != reseeded


def test_a_state_that_cannot_be_pickled_is_cloned_too():
    class Odd(toys.Taps):
        def setup(self, table):
            return type("Local", (toys.State,), {})(2)

    table = Simulator(Odd)
    table.clone().step(0, toys.Tap())
    assert table.view().log == []


def test_time_passes_through_deadlines():
    table = Simulator(toys.Timed)
    table.wait(3599)
    assert (table.now, table.deadline, table.view().log) == (3599, 3600, [])
    table.wait()
    assert (table.now, table.view().log) == (3600, [1])
    table.wait(10**6)
    assert (table.now, table.deadline, table.view().log) == (3600 + 10**6, None, [1, 1, 1])
    for seconds in (None, -1, float("nan")):
        with pytest.raises(Invalid):
            table.wait(seconds)


def test_effects_are_answered_from_the_built_in_content():
    table = Simulator("eggdrop", {"level": "1"})
    table.step(0, Hint())
    assert [type(event).__name__ for event in table.events(0)][-2:] == ["Thinking", "Hinted"]
    assert len(Simulator("taboo", players=4).players) == 4


def test_a_game_that_hides_nothing_is_sampled_from_its_view():
    table = Simulator("tictactoe")
    table.step(0, Mark(4))
    view = table.view(1)
    sample = Simulator.sample("tictactoe", view=view, seat=1)
    assert sample.moves(1) == table.moves(1)
    play_on(sample)
    assert view == table.view(1)


def test_a_game_with_secrets_needs_the_hook():
    with pytest.raises(Invalid, match="sample_state"):
        Simulator.sample("eggdrop", view=Simulator("eggdrop").view(0), seat=0)


def test_a_sample_needs_the_seats_own_view():
    table = Simulator("rummy", seed=1)
    for view, why in [(table.view(), "seat 0's own"), ({"hand": []}, "not a view of Rummy")]:
        with pytest.raises(Invalid, match=why):
            Simulator.sample("rummy", view=view, seat=0)
