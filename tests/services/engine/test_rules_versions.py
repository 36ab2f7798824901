"""A stored game goes on by the rules that it was played by.

Release 0.1.0 (be0a721) wrote `first_rules`: a store, and each table's public events. Never edit
them.
"""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from engine_bench import Bench
from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight.errors import GamenightError
from gamenight.protocol.table import Watch
from gamenight.rules.registry import find_game
from gamenight.services.engine import commands
from gamenight.services.engine.rebuild import new_table
from gamenight.services.store.journal import TableSpec

SAMPLE = Path(__file__).parent / "first_rules"
EVENTS = json.loads((SAMPLE / "events.json").read_text())


@pytest.fixture
def bench(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript((SAMPLE / "store.sql").read_text())
    return Bench(tmp_path / "old.db")


@pytest.mark.parametrize("code", EVENTS)
async def test_a_stored_game_replays_as_it_was_played(bench, code):
    events = (await bench.ask(Watch(after=0), code=code)).events
    assert events[: len(EVENTS[code])] == EVENTS[code]  # then its players are found to be offline


@pytest.mark.parametrize("code", EVENTS)
def test_each_sample_would_go_otherwise_today(bench, code):
    old = bench.store.tables.load(code).spec
    new = TableSpec.new(code, find_game(old.game), old.options, [], listed=True, queued=False)
    table = new_table(replace(new, seed=old.seed))
    with suppress(GamenightError, KeyError):  # the journal no longer fits the game
        for entry in bench.journal(code):
            commands.apply(table, entry)
    assert [decode(event) for event in table.public.since(0)] != EVENTS[code]
