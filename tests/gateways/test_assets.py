"""The files of a game that browsers may have."""

from pathlib import Path

import pytest

from gamenight.gateways.web.pages import view_path
from gamenight.rules.plugins import games_in_file

EXAMPLE = (Path(__file__).parents[2] / "examples/connect_four.py").read_text()


@pytest.fixture
def games(tmp_path):
    """Two plug-ins in one folder. Only the first has a folder of assets."""
    (tmp_path / "a.py").write_text(EXAMPLE + '    asset_folder = "art"\n')
    (tmp_path / "b.py").write_text(EXAMPLE)
    (tmp_path / "art/sounds").mkdir(parents=True)
    for name in (
        "view.css",
        "notes.txt",
        "art/view.js",
        "art/sounds/a b.ogg",
        "art/.env",
        "art/x.py",
    ):
        (tmp_path / name).touch()
    return [games_in_file(str(tmp_path / name))[0] for name in ("a.py", "b.py")]


def served(game):
    names = "view.js", "view.css", "notes.txt", "sounds/a b.ogg", "sounds", ".env", "x.py"
    return [name for name in (*names, "../notes.txt", "x" * 300) if view_path(game, name)]


def test_a_game_serves_its_own_folder_but_no_python_or_hidden_file(games):
    assert served(games[0]) == ["view.js", "sounds/a b.ogg"]


def test_without_a_folder_it_serves_only_the_view_beside_it(games):
    assert served(games[1]) == ["view.css"]
