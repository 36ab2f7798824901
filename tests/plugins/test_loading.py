import os
from pathlib import Path

import pytest
from harness import gamenight

from gamenight import GamenightError
from gamenight.rules.plugins import games_in_file

EXAMPLE = Path(__file__).parents[2] / "examples/connect_four.py"


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("7, 6", "7 6", r"line 7: syntax error"),
        ("7, 6", "7, six", r"line 7: loading it raised NameError"),
        ("COLUMNS, ROWS = 7, 6", "raise SystemExit(3)", r"line 7: loading it raised SystemExit"),
        ("def view(", "def show(", r"line \d+: ConnectFour must define view"),
        ('name = "connect4"', "", "must define name"),
        ('"connect4"', '"Connect 4"', "needs a name of"),
        ("Game[Options, Board, Drop, Board, Dropped]", "Game", "must name its types"),
        ("Game[Options, Board, Drop, Board, Dropped]", "object", "defines no subclass"),
        ("= ConnectFourText()", "= ConnectFourText", "an instance of Text"),
        ("    pass", "    clock: int = 3", "cannot have the option clock"),
        ("    pass", "    size: int", "missing required field `size`"),
    ],
)
def test_a_broken_file_is_explained(tmp_path, old, new, error):
    file = tmp_path / "mine.py"
    file.write_text(EXAMPLE.read_text().replace(old, new))
    with pytest.raises(GamenightError, match=f"mine.py.*{error}"):
        games_in_file(str(file))


def test_battle_workers_get_the_game_and_a_broken_file_is_named_once(tmp_path):
    files = os.pathsep.join(map(str, [tmp_path / "missing.py", EXAMPLE]))
    done = gamenight("battle", "connect4", "--games=40", "--jobs=2", GAMENIGHT_LOAD=files)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("missing.py") == 1


def test_a_file_cannot_take_the_name_of_another_game(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(EXAMPLE.read_text().replace('"connect4"', '"tictactoe"'))
    done = gamenight("battle", "tictactoe", "--games=2", "--load", file)
    assert "another game has the name tictactoe" in done.stderr
    assert "perfect" in done.stdout


def test_entry_points_of_other_packages(tmp_path):
    (tmp_path / "four.py").write_text(EXAMPLE.read_text())
    (tmp_path / "bad.py").write_text("\n1 / 0\n")
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[gamenight.games]\nbad = bad:Bad\nconnect4 = four:ConnectFour\n"
    )
    done = gamenight("check", "connect4", "--games=1", PYTHONPATH=str(tmp_path))
    assert "Connect Four: no fault" in done.stdout
    assert "ZeroDivisionError" in done.stderr
    assert "bad.py, line 2" in done.stderr
