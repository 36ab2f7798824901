"""The shortcuts that keep large levels quick and small, against going frame by frame."""

import pickle
import random
import re
from collections import deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight import Screen
from gamenight.games.eggdrop import render
from gamenight.games.eggdrop.level import EMOJI, Level
from gamenight.games.eggdrop.state import CHECKPOINT_MOVES, MAX_UNDO, Run
from gamenight.games.eggdrop.tray import Tray, count_landed, points

INKS = {".": "dim", "0": "yellow", "O": "cyan", "@": "green", "P": "red"}
MIXES = ["0.", "0.........", "000000000.", "0." * 30 + "OP#@ ", "0." * 9 + "O", "....00OO@P# "]


def random_rows(seed, height, width, mix, ragged=0):
    rng = random.Random(seed)
    lengths = [max(1, width - rng.randint(0, ragged)) for _ in range(height)]
    return tuple("".join(rng.choices(mix, k=length)) for length in lengths)


sides = st.integers(1, 40)
trays = st.builds(
    random_rows, st.integers(), sides, sides, st.sampled_from(MIXES), st.integers(0, 3)
)
lines = st.text("lrfb", min_size=1, max_size=100)
screens = st.builds(Screen, width=st.integers(10, 90), colour=st.booleans(), unicode=st.booleans())


def reference_rows(rows, position):
    stride = max(map(len, rows)) + 1

    def tile(at, first):
        if position[0] >> at & 1:
            return "0"
        return "O" if position[1] >> at & 1 else {"0": ".", "O": "@"}.get(first, first)

    return tuple(
        "".join(tile(y * stride + x, first) for x, first in enumerate(row))
        for y, row in enumerate(rows)
    )


def reference_picture(rows, screen):
    def painted(run):
        return screen.paint(run[0], INKS[run[1]]) if run[1] in INKS else run[0]

    width, strip, picture = max(map(len, rows)), max(screen.width, 20), []
    if screen.unicode and 2 * width <= screen.width:
        return "\n".join(rows).translate(str.maketrans({**EMOJI, " ": "  "}))
    for start in range(0, width, strip):
        if width > strip:
            picture.append(f"Columns {start + 1}-{min(start + strip, width)}:")
        picture += [re.sub(r"(.)\1*", painted, row[start : start + strip]) for row in rows]
    return "\n".join(picture)


def reference_animation(rows, moves, screen):
    if max(map(len, rows)) > screen.width:
        return []
    tray = Tray(rows)
    frames = [tray.start]
    for move in moves:
        frames += tray.roll(frames[-1], move)
    last = len(frames) - 1
    if last >= 60:
        frames = [frames[index * last // 59] for index in range(60)]
    return [reference_picture(tray.rows(frame), screen) for frame in frames] if last else []


def check_slides(rows, moves):
    tray = Tray(rows)
    position = tray.start
    for move in moves:
        frames, slide = [position, *tray.roll(position, move)], tray.slide(position, move)
        assert [slide.frame(number) for number in range(slide.count_frames() + 1)] == frames
        position = frames[-1]
        assert slide.end() == position
    assert tray.rows(position) == reference_rows(rows, position)


@settings(deadline=None, max_examples=200)
@given(trays, lines)
def test_a_slide_has_the_frames_of_a_roll(rows, moves):
    check_slides(rows, moves[:12])


@pytest.mark.parametrize("mix", MIXES)
def test_slides_on_the_largest_tray(mix):
    check_slides(random_rows(0, 200, 200, mix), "lfrb")


@settings(deadline=None, max_examples=60)
@given(trays, lines, screens)
def test_pictures_and_animations(rows, moves, screen):
    assert render.draw_tray(rows, screen) == reference_picture(rows, screen)
    assert render.animation(rows, moves, screen) == reference_animation(rows, moves, screen)


@settings(deadline=None, max_examples=60)
@given(trays, st.sampled_from([0, 1, 31, 32, 70]), st.lists(lines | st.integers(0, 80), max_size=9))
def test_undo_is_as_if_every_position_were_kept(rows, depth, steps):
    run, history = Run(Level(rows, 400), depth), deque(maxlen=depth)
    position, moves, score = run.position, "", 0
    for step in steps:
        if isinstance(step, str):
            for move in run.play(step):
                history.append((position, moves, score))
                after = [position, *run.tray.roll(position, move)][-1]
                score += points(*count_landed(position, after), 400 - len(moves))
                position, moves = after, moves + move
        elif step == 0:
            run.restart()
            history.clear()
            position, moves, score = run.tray.start, "", 0
        else:
            for _ in range(min(step, len(history))):
                run.undo()
                position, moves, score = history.pop()
        run = pickle.loads(pickle.dumps(run))
        assert (run.position, run.moves, run.score) == (position, moves, score)
        assert run.undos_left == len(history)


def test_a_long_run_on_the_largest_level_stays_small_and_quick_to_undo(monkeypatch):
    run = Run(Level(random_rows(0, 200, 200, "0." * 99 + "#O"), None), MAX_UNDO)
    assert len(run.play("lfrb" * 512)) == 2048
    assert len(pickle.dumps(run)) < 400_000
    slides, slide = [], Tray.slide
    monkeypatch.setattr(Tray, "slide", lambda *args: slides.append(args) or slide(*args))
    run.undo()
    assert 0 < len(slides) < CHECKPOINT_MOVES


def test_the_work_of_a_tilt_does_not_follow_the_distance():
    tray = Tray(("0" + "." * 199,))
    slide = tray.slide(tray.start, "r")
    assert (slide.count_frames(), len(slide.distances)) == (199, 8)
