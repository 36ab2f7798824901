"""A turn that only its seat is told of, under the table's turn clock."""

import pytest
from msgspec import Struct

from gamenight import Game, Invalid, Result, Tagged
from gamenight.protocol.commands import Move
from gamenight.rules.plugins import make_game
from gamenight.rules.registry import installed


class Options(Struct, frozen=True):
    pass


class Nod(Tagged, frozen=True):
    pass


class Nods(Game[Options, list[int], Nod, None, Nod]):
    """Seat 1 nods five times, and nobody else knows."""

    name = title = "nods"

    def setup(self, table):
        return []

    def apply(self, state, seat, action, table):
        state.append(seat)
        table.emit(action, to=[seat])

    def view(self, state, seat):
        return None

    def waiting_on(self, state):
        return []

    def waiting_in_secret(self, state):
        return [1]

    def moves(self, state, seat):
        return [Nod()]

    def default_move(self, state, seat):
        return Nod()

    def turn_key(self, state):
        return len(state)

    def result(self, state):
        return Result([1], [], "five nods") if len(state) == 5 else None


async def test_only_that_seat_hears_of_the_turn_and_of_its_clock(bench, monkeypatch):
    monkeypatch.setitem(installed(), "nods", Nods())
    await bench.table("nods", "Ann", "Bob", clock=9)
    ann, bob, public = await bench.join("Ann"), await bench.join("Bob"), await bench.look()
    assert (bob.waiting_on, bob.moves, bob.timers.turn_s) == ([1], [{"type": "nod"}], [None, 9])
    assert (ann.waiting_on, ann.moves, ann.timers) == ([], [], None)
    assert (public.waiting_on, public.timers) == ([], None)

    bench.sent.clear()
    await bench.do("Bob", Move({"type": "nod"}))
    await bench.wait(28)
    told = [event["type"] for update in bench.pushed("Bob") for event in update.events]
    assert told == ["nod", *["table.clock_warning", "table.timed_out", "nod"] * 3]
    assert bench.pushed("Ann") == bench.published() == []


def test_a_game_whose_clock_could_only_forfeit_a_secret_turn_is_refused():
    with pytest.raises(Invalid, match="needs default_move"):
        make_game(type("Careless", (Nods,), {"default_move": Game.default_move}), "here")
