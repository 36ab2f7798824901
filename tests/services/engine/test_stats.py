import logging

import pytest
from engine_bench import CODE, Bench

from gamenight.errors import InternalError
from gamenight.games.tictactoe import TicTacToe
from gamenight.runtime.logs import LineFormatter


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "gamenight")
    formatter = LineFormatter("engine", as_json=False)
    return lambda: [formatter.format(record) for record in caplog.records]


async def test_an_adopted_table_is_not_opened_again(tmp_path, lines):
    bench = Bench(tmp_path / "store.db")
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.restarted().mark("Ann", 0)
    (line,) = lines()
    assert line.endswith(f"table {CODE}: opened for tictactoe")


async def test_rules_that_raise_give_no_secret_away(tmp_path, lines, monkeypatch):
    def apply(*_):
        raise KeyError("queen of spades")

    bench = Bench(tmp_path / "store.db")
    await bench.table("tictactoe", "Ann", "Bob")
    monkeypatch.setattr(TicTacToe, "apply", apply)
    with pytest.raises(InternalError):
        await bench.mark("Ann", 0)
    _, failure = lines()
    assert f"table {CODE}" in failure and "KeyError at" in failure and "queen" not in failure
    assert "queen" not in bench.store.faults.newest(1)[0].reason
