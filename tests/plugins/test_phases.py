"""`PhasedGame` and `RateLimit`."""

from types import SimpleNamespace

import pytest
from msgspec import Struct, field
from party_table import party

from gamenight import IllegalMove, Phase, PhasedGame, RateLimit, Result, Tagged
from gamenight.rules.phases import ABSENCE_S


class Options(Struct, frozen=True):
    secret: bool = False
    forgets: bool = False


class State(Struct):
    phase: Phase = field(default_factory=Phase)
    heard: list[int] = []


class Raise(Tagged, frozen=True):
    pass


class ShowOfHands(PhasedGame[Options, State, Raise, str, Raise]):
    name = title = "hands"
    max_seats = 5

    def setup(self, table):
        state = State()
        state.phase.ask("asking", table, 60, secret=table.options.secret)
        return state

    def play(self, state, seat, action, table):
        state.phase.answer(seat)

    def end_phase(self, state, table):
        state.heard = sorted(state.phase.answers)
        if not table.options.forgets:
            state.phase.show("over", table)

    def view(self, state, seat):
        return state.phase.name

    def result(self, state):
        return Result(state.heard, [], "") if state.phase.name == "over" else None


def hands(*raised, **options):
    table = party(ShowOfHands(), 3, **options)
    for seat in raised:
        table.step(seat, Raise())
    return table


def test_a_phase_ends_with_the_last_answer_or_at_its_deadline():
    assert (hands(0, 1, 2).result.winners, hands(0, 1, 2).now) == ([0, 1, 2], 0)
    (table := hands(1)).wait()
    assert (table.result.winners, table.now) == ([1], 60)


def test_it_asks_a_latecomer_and_does_not_wait_for_a_leaver():
    table = hands(0, 1)
    assert table.waiting_on == [2] and table.sit("Late") == 3
    table.step(2, Raise())
    assert table.waiting_on == [3]
    table.change(3, online=False, left=True)
    assert table.result.winners == [0, 1, 2]


def test_it_waits_a_moment_for_someone_offline_and_in_full_once_they_are_back():
    table = hands(0, 1)
    table.wait(5)
    table.change(2, online=False)
    assert table.deadline == 5 + ABSENCE_S
    table.change(2, online=True)
    assert table.deadline == 60


def test_it_does_not_hurry_when_everyone_is_offline():
    table = hands()
    for seat in range(3):
        table.change(seat, online=False)
    assert table.deadline == 60


def test_a_secret_phase_shows_neither_who_is_missing_nor_a_change_of_deadline():
    table = hands(0, 1, secret=True)
    table.change(2, online=False)
    assert (table.match.waiting_on(), table.waiting_on, table.deadline) == ([], [2], 60)


def test_rules_that_begin_no_new_phase_are_told_so():
    with pytest.raises(RuntimeError, match="began no phase after 'asking'"):
        hands(0, 1, 2, forgets=True)


def test_a_rate_limit_allows_a_burst_and_then_a_steady_rate_for_each_seat():
    limit, clock = RateLimit("shouts", 3, 2), SimpleNamespace(now=100.0)
    for seat in 0, 0, 0, 1:
        limit.take(seat, clock)
    for _ in range(10):
        with pytest.raises(IllegalMove, match="3 at once, and then 2 a second"):
            limit.take(0, clock)
        clock.now += 0.5
        limit.take(0, clock)
