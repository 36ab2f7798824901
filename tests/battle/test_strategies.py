import sys
from pathlib import Path

import pytest

from gamenight import Invalid, RandomBot
from gamenight.errors import NotFound
from gamenight.games.tictactoe import TicTacToe
from gamenight.tools.strategies import load_strategy

GAME = TicTacToe()
MINE = """\
from __future__ import annotations
from dataclasses import dataclass
from gamenight import Bot, RandomBot
from gamenight.games.symbols.bots import Perfect

@dataclass
class Good(RandomBot):
    depth: int = 2

class Plain: ...
class Lazy(Bot): ...
class Foreign(Perfect): ...
class Needy(RandomBot):
    def __init__(self, depth): ...
class Eager(Bot):
    async def move(self, view, moves): ...
instance = Good()

if __name__ == "__main__":
    raise SystemExit
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine.py").write_text(MINE)
    Path("typo.py").write_text("x = 1\n\ndef f(:\n")
    Path("raises.py").write_text("x = 1\nimport no_such_module\n")
    Path("exits.py").write_text("raise SystemExit(3)\n")
    Path("binary.py").write_bytes(b"\0\xff")
    Path("empty.py").touch()
    Path("folder").mkdir()


def test_a_built_in_name():
    assert load_strategy(GAME, "random") is RandomBot


def test_a_file_is_run_once():
    good = load_strategy(GAME, "mine.py:Good")
    assert good().depth == 2
    assert load_strategy(GAME, f"{Path('mine.py').resolve()}:Good") is good


def test_a_file_imports_its_neighbours_and_hides_no_module():
    Path("folder/neighbour_of_a_bot.py").write_text("from gamenight import RandomBot")
    Path("folder/random.py").write_text("from neighbour_of_a_bot import RandomBot as Mine")
    assert load_strategy(GAME, "folder/random.py:Mine") is RandomBot
    assert hasattr(sys.modules["random"], "Random")


@pytest.mark.parametrize(
    ("spec", "error", "why"),
    [
        ("best", NotFound, "no strategy 'best'; it has random, mcts, perfect"),
        ("", NotFound, "no strategy ''"),
        ("mine.py", Invalid, "written file.py:Class"),
        ("mine.py:", Invalid, "written file.py:Class"),
        (":Good", Invalid, "written file.py:Class"),
        ("gone.py:Good", NotFound, "no file gone.py"),
        ("folder:Good", Invalid, "folder cannot be read"),
        ("typo.py:Good", Invalid, "typo.py, line 3: syntax error"),
        ("binary.py:Good", Invalid, "syntax error"),
        ("raises.py:Good", Invalid, "line 2: loading it raised ModuleNotFoundError"),
        ("exits.py:Good", Invalid, "line 1: loading it raised SystemExit: 3"),
        ("empty.py:Good", NotFound, "no strategy at all"),
        ("mine.py:Best", NotFound, "no class Best; it defines Good, Lazy"),
        ("mine.py:instance", Invalid, "not a class"),
        ("mine.py:Plain", Invalid, "subclass of gamenight.Bot"),
        ("mine.py:Lazy", Invalid, "must define move"),
        ("mine.py:Foreign", Invalid, "for another game"),
        ("mine.py:Needy", Invalid, "no arguments.*'depth'"),
        ("mine.py:Eager", Invalid, "not async def"),
    ],
)
def test_each_failure_is_one_line(spec, error, why):
    for _ in range(2):  # a failed load leaves nothing behind
        with pytest.raises(error, match=why) as caught:
            load_strategy(GAME, spec)
        assert "\n" not in str(caught.value)
