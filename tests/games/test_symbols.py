from collections import Counter
from copy import deepcopy
from itertools import combinations, pairwise
from random import Random

import msgspec
import pytest
from wcwidth import wcswidth

from gamenight import IllegalMove, Invalid, InvalidMove, Player, Result, Scene
from gamenight.games.symbols import Matched, Missed, Open, Opened, Symbols
from gamenight.games.symbols.text import PICTURES, SIGNS
from gamenight.rules.match import Match
from gamenight.rules.options import resolve_options
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play

GAME = Symbols()
NAMES = ["Ann", "Bob"]
SIZES = [(r, c) for r in range(1, 10) for c in range(1, 27) if r * c in range(4, 53, 2)]


def dealt(rows=4, cols=6, seed=b"seed"):
    match = Match(GAME, GAME.options_type(rows, cols), seed, [Player(name) for name in NAMES])
    match.start()
    return match


def after(*turns):
    """A grid of 2 x 4 in which each column is a pair."""
    match = dealt(2, 4)
    match.state.symbols = {cell: "ABCD".index(cell[1]) for cell in match.state.symbols}
    for cells in turns:
        match.act(*match.waiting_on(), Open(tuple(cells.split())))
    return match


def test_the_grid_is_4_by_6_and_follows_the_seed():
    assert resolve_options(GAME, {}).items() >= {"rows": 4, "cols": 6, "seats": 2}.items()
    assert dealt().state == dealt().state != dealt(seed=b"other").state


def test_every_size_starts_closed_with_each_symbol_twice():
    for rows, cols in SIZES:
        match = dealt(rows, cols)
        assert list(Counter(match.state.symbols.values()).values()) == [2] * (rows * cols // 2)
        assert match.view(0).symbols == {}
        assert len(match.moves(0)) == rows * cols


@pytest.mark.parametrize(("rows", "cols"), [(3, 3), (1, 2), (6, 9), (10, 2), (1, 28), (0, 4)])
def test_other_sizes_are_refused(rows, cols):
    with pytest.raises(Invalid, match=r"rows|cols"):
        resolve_options(GAME, {"rows": rows, "cols": cols})


def test_a_pair_scores_and_the_player_goes_again():
    match = after("1A")
    assert match.act(0, Open(("2A",))) == [(Opened(0, "2A", 0), None), (Matched(0), None)]
    assert (match.view(1).scores, match.waiting_on()) == ([1, 0], [0])
    assert match.view(None).owners == {"1A": 0, "2A": 0}


def test_a_miss_passes_the_turn_and_shows_until_the_next_cell():
    match = after("1A")
    assert match.act(0, Open(("1B",)))[-1] == (Missed(0), None)
    assert (match.view(1).symbols, match.waiting_on()) == ({"1A": 0, "1B": 1}, [1])
    match.act(1, Open(("1B",)))
    assert match.view(0).symbols == {"1B": 1}


def test_two_cells_at_once_are_the_same_as_one_by_one():
    assert after("1A 1B", "1C 2C").state == after("1A", "1B", "1C", "2C").state


def test_more_than_half_of_the_pairs_ends_it_at_once():
    assert after("1A 1B", "1A 2A", "1B 2B").result() is None
    result = after("1A 1B", "1A 2A", "1B 2B", "1C 2C").result()
    assert result == Result([1], [0, 3], "3 of the 4 pairs")


def test_half_each_is_a_tie():
    result = after("1A 2A", "1B 2B", "1C 1D", "1C 2C", "1D 2D").result()
    assert (result.winners, result.scores) == ([], [2, 2])


@pytest.mark.parametrize(
    ("turns", "seat", "cells", "why"),
    [
        ([], 1, "1A", "not your turn"),
        ([], 0, "3A", "no such cell: they run from 1A to 2D"),
        ([], 0, "1A 1E", "no such cell"),
        ([], 0, "1A 1A", "1A is already open"),
        (["1A"], 0, "1A", "1A is already open"),
        (["1A"], 0, "2A 1B", "just one more"),
        (["1A 2A"], 0, "1B 2A", "2A is already matched"),
        (["1A 1B"], 1, "1C 9Z", "no such cell"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(turns, seat, cells, why):
    match = after(*turns)
    before = deepcopy(match.state)
    with pytest.raises(IllegalMove, match=why):
        match.act(seat, Open(tuple(cells.split())))
    assert match.state == before


@pytest.mark.parametrize("cells", [[], ["1A", "1B", "1C"]])
def test_a_move_has_one_cell_or_two(cells):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"type": "open", "cells": cells}, Open)


@pytest.mark.parametrize("seed", range(5))
def test_closed_cells_are_in_no_view_move_or_event(seed):
    random, match = Random(seed), dealt(3, 4, bytes([seed]))

    def seen(match, seat, move):
        events = match.act(seat, move)
        views = [match.view(viewer) for viewer in (0, 1, None)]
        return msgspec.json.encode([events, views, match.moves(0), match.moves(1)])

    while not match.result():
        [seat] = match.waiting_on()
        move = random.choice(match.moves(seat))
        state, twin = match.state, dealt(3, 4)
        twin.state = deepcopy(state)
        first = state.showing if len(state.showing) == 1 else []
        for cell in state.symbols.keys() - {*state.owners, *first, *move.cells}:
            twin.state.symbols[cell] = 99
        assert seen(match, seat, move) == seen(twin, seat, move)


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(["random", "forgetful", "perfect"])))
def test_bots_are_listed_weakest_first(weaker, stronger):
    assert (weaker, stronger) in combinations(GAME.bots, 2)
    battle = make_battle(GAME, [weaker, stronger], {}, 1, 0)
    bots = [GAME.bots[weaker], GAME.bots[stronger]]
    outcomes = [play(battle, bots, battle.plan(number)) for number in range(1, 41)]
    assert not any(outcome.forfeit for outcome in outcomes)
    assert sum(o.plan.seating[seat] for o in outcomes for seat in o.winners) >= 32


def test_perfect_takes_a_pair_that_it_was_shown():
    match, bot = after(), GAME.bots["perfect"]()
    bot.seat, bot.random = 0, Random(0)
    for seat, cells in enumerate([("1A", "1B"), ("1C", "2A")]):
        for event, _ in match.act(seat, Open(cells)):
            bot.on_event(event)
    for _ in range(2):
        match.act(0, bot.move(match.view(0), match.moves(0)))
    assert match.view(0).owners == {"1A": 0, "2A": 0}


@pytest.mark.parametrize(
    ("lines", "cells"),
    [(["1A", "1a", "a1"], ("1A",)), (["1A 2C", "a1,c2", "1a, C2", "1a2c"], ("1A", "2C"))],
)
def test_typed_moves(lines, cells):
    assert {GAME.text.parse(line, after().view(0), Scene()) for line in lines} == {Open(cells)}


@pytest.mark.parametrize("line", ["", "1", "A", "11", "AA", "10A", "1A 2", "1A 2B 3C", "1é"])
def test_anything_else_is_no_move(line):
    with pytest.raises(InvalidMove, match="a row and a column"):
        GAME.text.parse(line, after().view(0), Scene())


def test_the_grid_in_ascii():
    drawn = GAME.text.draw(after("1A 2A", "1B 2C").view(0), Scene(names=NAMES, seat=0))
    assert [line.rstrip() for line in drawn.splitlines()] == [
        "   A   B   C   D",
        "1  @   #<  .   .",
        "2  @   .   $<  .",
        "Pairs: Ann (you) 1, Bob 0. 3 win.",
    ]


def test_each_symbol_has_a_picture_and_a_sign_of_its_own():
    assert len(set(PICTURES)) == 26 <= len(set(SIGNS)) == len(SIGNS)
    assert {wcswidth(picture) for picture in PICTURES} == {2}


@pytest.mark.parametrize(("unicode", "letter"), [(False, "W"), (True, "W"), (True, "猫")])
def test_every_size_fits_80_columns(unicode, letter):
    scene = Scene(unicode=unicode, names=[letter * 20] * 2, seat=0)
    for size in SIZES:
        match = dealt(*size)
        events = match.act(0, Open(tuple(match.state.symbols)[-2:]))
        lines = GAME.text.draw(match.view(0), scene).splitlines()
        lines += [GAME.text.tell(event, scene) for event, _ in events]
        assert all(0 < wcswidth(line) <= 80 for line in lines), size
        assert unicode or "".join(lines).isascii()


def test_events_and_prompts():
    match = after("1A")
    assert GAME.text.tell(Opened(1, "1A", 0), Scene(names=NAMES)) == "Bob opened 1A: @"
    assert GAME.text.tell(Matched(0), Scene(names=NAMES, seat=0)) == "You found a pair!"
    assert "go with 1A" in GAME.text.prompt(match.view(0), Scene(moves=match.moves(0)))
    assert GAME.text.prompt(match.view(1), Scene(moves=match.moves(1))) == ""
