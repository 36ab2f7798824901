"""A host's plug-in that is named like a built-in game which came later."""

from pathlib import Path

import pytest
from engine_bench import Bench

from gamenight import errors
from gamenight.client.update import RawUpdate, Update
from gamenight.protocol.commands import Move
from gamenight.rules import registry

EXAMPLE = Path(__file__).parents[3] / "examples/connect_four.py"


@pytest.fixture
def load(tmp_path, monkeypatch):
    (file := tmp_path / "mine.py").write_text(EXAMPLE.read_text().replace('"connect4"', '"quips"'))

    def load(is_loaded):
        monkeypatch.setenv(registry.LOAD_VARIABLE, str(file) if is_loaded else "")
        registry.installed.cache_clear()

    yield load
    monkeypatch.undo()
    registry.installed.cache_clear()


async def test_it_keeps_its_name_and_its_tables_wait_for_it(load, tmp_path, caplog):
    load(True)
    bench = Bench(tmp_path / "store.db")
    await bench.table("quips", "Ann", "Bob")
    await bench.do("Ann", Move({"type": "drop", "column": 1}))
    seen = await bench.look()
    assert "left out" not in caplog.text

    load(False)
    assert Update(RawUpdate.of(seen)).view["turn"] == 1  # plain data, and not the built-in's type
    with pytest.raises(errors.InternalError, match="which the server has not loaded"):
        await bench.restarted().look()

    load(True)
    assert (await bench.restarted().look()).view == seen.view


async def test_the_built_in_games_tables_are_not_given_to_it(load, bench):
    await bench.table("quips", "Ann")
    load(True)
    with pytest.raises(errors.InternalError, match="whose name a plug-in has taken"):
        await bench.restarted().look()
    load(False)
    assert (await bench.restarted().look()).view["phase"] == "waiting"
