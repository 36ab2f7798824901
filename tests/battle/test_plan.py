from itertools import permutations
from math import factorial

import pytest
from battle.toys import Taps

from gamenight import Invalid
from gamenight.games.tictactoe import TicTacToe
from gamenight.tools.battle.plan import make_battle


def battle(strategies="ab", seed=1, **settings):
    return make_battle(Taps(), strategies, settings, seed, 0)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_seats_go_round_and_every_order_comes_up(seats):
    plans = map(battle("abcd"[:seats]).plan, range(1, factorial(seats) + 1))
    seatings = [tuple(plan.seating) for plan in plans]
    assert sorted(seatings) == list(permutations(range(seats)))
    assert {seating.index(0) for seating in seatings[:seats]} == set(range(seats))


def test_no_two_games_or_seats_share_a_seed():
    plans = [battle(seed=seed).plan(number) for seed in range(-5, 15) for number in range(1, 21)]
    assert len({plan.table_seed for plan in plans}) == 400
    assert len({seed for plan in plans for seed in plan.bot_seeds}) == 800


def test_one_deal_unless_told_otherwise():
    assert battle().options["deals"] == 1
    assert battle(deals="3").options["deals"] == 3
    assert "deals" not in make_battle(TicTacToe(), "ab", {}, 1, 0).options


def test_a_strategy_named_again_is_numbered():
    assert battle("abaa").labels() == ["a", "b", "a#2", "a#3"]


@pytest.mark.parametrize(
    ("strategies", "settings", "why"),
    [("a", {}, "two strategies"), ("abcde", {}, "2 to 4"), ("ab", {"seats": "3"}, "are 2 strat")],
)
def test_the_seats_must_fit(strategies, settings, why):
    with pytest.raises(Invalid, match=why):
        battle(strategies, **settings)
