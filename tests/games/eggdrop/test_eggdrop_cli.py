import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from gamenight.cli import main

LEVELS = Path(__file__).parent / "levels" / "walled"


def level(*arguments, typed=None):
    return CliRunner().invoke(main, ["level", *map(str, arguments)], input=typed)


@pytest.mark.parametrize("form", ["clean", "ascii", "count-too-low"])
def test_moves_as_json(form):
    result = level("play", LEVELS / f"{form}.txt", "--moves", "L x d R l", "--json")
    grid = ["🧱🧱🧱🧱🧱🧱🧱", "🧱🪺🟩🟩🟩🟩🧱", "🧱🪺🟩🪺🟩🍳🧱", "🧱🧱🧱🧱🧱🧱🧱"]
    assert json.loads(result.stdout) == {"score": 28, "grid": grid, "moves_used": 3}
    assert ("Warning" in result.stderr) == (form == "count-too-low")


def test_a_game_at_the_prompt():
    result = level("play", "hot-pan", typed="hlep\nhelp\nright\nudno\nundo\nhint\nbr\n")
    for said in ("mean help?", "1 egg fried", "mean undo?", "Hint: tilt down", "Final score: 13"):
        assert said in result.stdout
    assert result.exit_code == 0 and "record" not in result.stdout.lower()


def test_the_end_of_input_ends_the_game():
    result = level("play", "twins", "--ascii", typed="r\n")
    assert result.stdout.isascii() and "Final score: 14, in 1 move." in result.stdout


def test_solve_says_whether_it_has_a_proof(monkeypatch):
    assert level("solve", "corner").stdout == "Best score: 13\nMoves: rb\nProved best.\n"
    monkeypatch.setattr("gamenight.cli.level.SOLVE_WORK", 500)
    assert "limit was reached" in level("solve", "half-dozen").stdout
    assert json.loads(level("solve", "half-dozen", "--effort", 100, "--json").stdout)["proved"]


@pytest.mark.parametrize("command", ["play", "solve"])
@pytest.mark.parametrize("name", ["empty.txt", "missing.txt", "."])
def test_a_bad_file_gets_one_line(tmp_path, command, name):
    (tmp_path / "empty.txt").touch()
    result = level(command, tmp_path / name)
    assert result.exit_code == 1 and not result.stdout
    assert result.stderr.startswith(f"Error: {tmp_path / name}: ")
    assert result.stderr.count("\n") == 1
