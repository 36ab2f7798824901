"""The physics and the solver, against a slow and obvious model."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight.games.eggdrop.level import MAX_MOVES, Level
from gamenight.games.eggdrop.reader import built_in_levels
from gamenight.games.eggdrop.solver import solve
from gamenight.games.eggdrop.state import Run
from gamenight.games.eggdrop.tray import Tray

STEPS = {"l": (0, -1), "r": (0, 1), "f": (-1, 0), "b": (1, 0)}
trays = st.lists(
    st.lists(st.sampled_from("......000OO@P# "), min_size=1, max_size=9).map("".join),
    min_size=1,
    max_size=6,
).map(tuple)


def model_frames(rows, move):
    cells = {(y, x): tile for y, row in enumerate(rows) for x, tile in enumerate(row)}
    dy, dx = STEPS[move]
    while True:
        before = dict(cells)
        eggs = [cell for cell, tile in cells.items() if tile == "0"]
        for y, x in sorted(eggs, key=lambda cell: -(cell[0] * dy + cell[1] * dx)):
            ahead = y + dy, x + dx
            if becomes := {".": "0", "O": "@", "P": "P"}.get(cells.get(ahead)):
                cells[y, x], cells[ahead] = ".", becomes
        if cells == before:
            return
        yield tuple("".join(cells[y, x] for x in range(len(row))) for y, row in enumerate(rows))


def played(level, moves):
    run = Run(level)
    run.play(moves)
    return run


@settings(deadline=None, max_examples=300)
@given(trays, st.sampled_from("lrfb"))
def test_frames_match_the_model(rows, move):
    tray = Tray(rows)
    frames = [tray.rows(frame) for frame in tray.roll(tray.start, move)]
    assert frames == list(model_frames(rows, move))


@pytest.mark.parametrize(
    ("row", "limit", "moves", "after", "score", "used"),
    [
        ("0..O", 5, "r", "...@", 15, 1),
        ("0..O", 5, "lr", "...@", 14, 2),
        ("0..O", None, "lrl", "...@", 10, 2),
        ("0..O", 1, "lr", "0..O", 0, 1),
        ("00.OO", 5, "r", "..0@O", 15, 1),
        ("000P.", 5, "r", "...P.", -15, 1),
        ("0O0.O", 5, "r", ".@..@", 30, 1),
        ("0. .O", 5, "r", ".0 .O", 0, 1),
        ("0.@.O", 5, "r", ".0@.O", 0, 1),
    ],
)
def test_scores(row, limit, moves, after, score, used):
    run = played(Level((row,), limit), moves)
    assert (run.rows(), run.score, len(run.moves)) == ((after,), score, used)


def test_a_level_with_no_limit_is_still_bounded():
    assert len(played(Level(("0.",), None), "lr" * MAX_MOVES).moves) == MAX_MOVES


@settings(deadline=None, max_examples=80)
@given(trays.filter(lambda rows: "0" in "".join(rows)), st.integers(1, 4))
def test_the_solver_agrees_with_trying_everything(rows, limit):
    level = Level(rows, limit)
    best = solve(level)
    assert best.proved
    assert best.score == max(played(level, line).score for line in product("lrfb", repeat=limit))
    assert played(level, best.moves).score == best.score


def test_the_solver_says_when_it_gave_up():
    level = built_in_levels()["half-dozen"]
    best = solve(level, max_work=500)
    assert not best.proved
    assert played(level, best.moves).score == best.score < level.par


def test_free_moves_are_not_wasted():
    level = Level(("0...", "###.", "O..."), None)
    assert solve(level).moves == "rbl"


@pytest.mark.parametrize("name", built_in_levels())
def test_par_is_proved_and_clears_the_level(name):
    level = built_in_levels()[name]
    best = solve(level)
    run = played(level, best.moves)
    assert best.proved and run.cleared
    assert best.score == run.score == level.par


def test_levels_rise_in_length():
    lengths = [len(solve(level).moves) for level in built_in_levels().values()]
    assert len(lengths) >= 20 and lengths == sorted(lengths)
