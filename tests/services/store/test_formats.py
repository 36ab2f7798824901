"""A store of every format opens, and its games play on. Never edit a sample to make this pass."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from engine_bench import KEYS, Bench

from gamenight.protocol.commands import Move
from gamenight.protocol.table import Command, Join
from gamenight.services.store.schema import MIGRATIONS, TABLES


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_stored_games_play_on(version, tmp_path):
    stem = Path(__file__).parent / "formats" / str(version)
    facts = json.loads(stem.with_suffix(".json").read_text())
    assert facts["keys"] == msgspec.to_builtins(KEYS)
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(stem.with_suffix(".sql").read_text())
    bench, games = Bench(tmp_path / "old.db", facts["made_at"] + 3600), set()

    for code, views in facts["views"].items():

        async def look(code=code, views=views):
            return {each: await bench.ask(Join(f"new {each}", each), code=code) for each in views}

        await look()  # everyone comes back
        for token, seen in (await look()).items():
            assert {key: seen.view[key] for key in views[token]} == views[token]
        for number in range(10):
            due = [each for each in (await look()).items() if each[1].seat in each[1].waiting_on]
            if not due:
                break
            token, seen = due[0]
            games.add(seen.table.game)
            action = (
                {"type": "tilt", "moves": "fblr"[number % 4]} if code[0] == "E" else seen.moves[0]
            )
            await bench.ask(Command(f"on {number}", token, Move(action)), code=code)
        assert (await look())[token].view != views[token]
    bench.engine.compute_pool.close()
    assert games == {"tictactoe", "symbols", "rummy", "taboo", "eggdrop"}
    assert bench.store.results.standings("", "tictactoe", 0, 9)[0].won == 1


def test_a_backup_covers_the_whole_schema(tmp_path):
    database = Bench(tmp_path / "new.db").store.database
    names = database.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {name for (name,) in names} == {"format", *TABLES}
