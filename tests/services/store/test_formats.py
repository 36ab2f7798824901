"""A store of every format opens, and its games play on. Never edit a sample to make this pass."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args, get_type_hints

import msgspec
import pytest
from engine_bench import KEYS, Bench

from gamenight.protocol.commands import Move
from gamenight.protocol.table import Join, SeatCommand, Watch
from gamenight.services.store import Database
from gamenight.services.store.backup import LIST_TABLES, write_backup
from gamenight.services.store.journal import ENTRY_FORMATS, Entry
from gamenight.services.store.schema import FORMAT

SAMPLES = Path(__file__).parent / "formats"
FORMATS = range(1, FORMAT + 1)


def load_sample(version, folder):
    with closing(sqlite3.connect(folder / "old.db")) as old:
        old.executescript((SAMPLES / f"{version}.sql").read_text())
    return folder / "old.db"


def without_new_fields(new, old):
    if isinstance(old, dict):
        return {key: without_new_fields(new[key], old[key]) for key in old}
    if isinstance(old, list):
        return [without_new_fields(*pair) for pair in zip(new, old, strict=True)]
    return new


def test_every_kind_of_entry_has_a_format():
    kinds = set(get_args(get_type_hints(Entry)["input"]))
    assert kinds == set(ENTRY_FORMATS), "ENTRY_FORMATS must list exactly what a journal can hold."


def test_every_format_has_a_sample():
    expected = {f"{number}.{suffix}" for number in FORMATS for suffix in ("sql", "json", "tags")}
    assert {path.name for path in SAMPLES.glob("[0-9]*")} == expected, (
        f"The format is {FORMAT}. If it is new, run {SAMPLES / 'make_sample.py'} as its docstring "
        "says, and commit what it writes. A format is never lowered."
    )


@pytest.mark.parametrize("pinned", sorted(SAMPLES.glob("*.tags")), ids=lambda path: path.stem)
def test_a_format_keeps_its_kinds_of_entry(pinned):
    tags = {
        kind.__struct_config__.tag
        for kind, first_format in ENTRY_FORMATS.items()
        if first_format <= int(pinned.stem)
    }
    assert tags == set(pinned.read_text().split()), (
        f"The journal entries of format {pinned.stem} are fixed, since stores have them. Give a "
        f"new kind the format {FORMAT + 1} (see ENTRY_FORMATS), and run make_sample.py. "
        "Never remove a kind or change its tag."
    )


@pytest.mark.parametrize("version", FORMATS)
async def test_stored_games_play_on(version, tmp_path):
    facts = json.loads((SAMPLES / f"{version}.json").read_text())
    assert facts["keys"] == msgspec.to_builtins(KEYS)
    bench, games = Bench(load_sample(version, tmp_path), facts["made_at"] + 3600), set()

    for code, views in facts["views"].items():

        async def look(code=code, views=views):
            return {each: await bench.ask(Join(f"new {each}", each), code=code) for each in views}

        await look()  # everyone comes back
        for token, seen in (await look()).items():
            assert without_new_fields(seen.view, views[token]) == views[token]
        for number in range(10):
            due = [each for each in (await look()).items() if each[1].seat in each[1].waiting_on]
            if not due:
                break
            token, seen = due[0]
            games.add(seen.table.game)
            action = (
                {"type": "tilt", "moves": "fblr"[number % 4]} if code[0] == "E" else seen.moves[0]
            )
            await bench.ask(SeatCommand(f"on {number}", token, Move(action)), code=code)
        assert (await look())[token].view != views[token]
    bench.engine.compute_pool.close()
    assert games == {"tictactoe", "symbols", "rummy", "taboo", "eggdrop"}
    assert bench.store.standings.page("", "tictactoe", 0, 9)[0].won == 1


@pytest.mark.parametrize("version", FORMATS)
async def test_every_stored_journal_replays_to_the_same_events(version, tmp_path):
    facts = json.loads((SAMPLES / f"{version}.json").read_text())
    bench = Bench(load_sample(version, tmp_path), facts["made_at"])
    for (code,) in bench.store.database.rows("SELECT code FROM tables"):
        events = (await bench.ask(Watch(after=0), code=code)).events
        assert events
        # The first sample has no record of its events.
        for number, old in enumerate(facts["events"][code] if version > 1 else []):
            assert {key: events[number][key] for key in old} == old  # a field may have been added
    bench.engine.compute_pool.close()


@pytest.mark.parametrize("version", FORMATS)
def test_a_backup_has_every_row_of_the_store_in_its_format(version, tmp_path):
    def rows(file):
        with closing(sqlite3.connect(file)) as database:
            return {line for line in database.iterdump() if line.startswith("INSERT")}

    store, backup = load_sample(version, tmp_path), tmp_path / "backup.db"
    with closing(Database(store, upgrade=False)) as database, database.snapshot():
        write_backup(database.stream, KEYS, backup)
    assert {row for row in rows(backup) if '"keys"' not in row} == rows(store)
    with closing(sqlite3.connect(store)) as old, closing(sqlite3.connect(backup)) as copy:
        assert set(copy.execute(LIST_TABLES)) == {("keys",), *old.execute(LIST_TABLES)}
