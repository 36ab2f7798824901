"""`gamenight doctor` names what is wrong with a store, and changes nothing."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from engine_bench import KEYS, Bench, token
from harness import gamenight, invoke

from gamenight.bus.data_dir import DataDir
from gamenight.protocol.commands import End, Move
from gamenight.protocol.table import AdminCommand, Create, Join, SeatCommand, SetAside
from gamenight.rules.registry import LOAD_VARIABLE, installed
from gamenight.services.store.identity import open_store

RULES = """
import itertools, os
from gamenight.games.tictactoe import TicTacToe

class Copy(TicTacToe):
    name = "copy"

    def apply(self, state, seat, move, table):
        if os.environ.get("MISBEHAVE"):
            while move.cell == 0:
                pass
            if move.cell == 1:
                os._exit(0)
            if move.cell == 2:
                sum(itertools.count())
        return super().apply(state, seat, move, table)
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    folder = DataDir(tmp_path / "data")
    folder.replace_keys(KEYS)
    return folder


@pytest.fixture
def bench(folder, store_url):
    open_store(folder, store_url).close()
    bench = Bench(store_url or folder.store)
    with closing(bench.store.database):
        yield bench


async def play(bench, code, game="tictactoe", cell=4):
    ann, bob = f"Ann{code[0]}", f"Bob{code[0]}"
    await bench.ask(Create(ann, token(ann), ann, game=game), code=code)
    await bench.ask(Join(bob, token(bob), bob), code=code)
    await bench.ask(SeatCommand("move", token(ann), Move({"cell": cell})), code=code)


def doctor(folder, url=""):
    done = invoke("doctor", "--data", folder.path, f"--store={url}")
    return done.returncode, (done.stdout + done.stderr).splitlines()


async def test_it_names_each_table_at_fault(bench, folder, store_url):
    for letter in "ABCDE":
        await play(bench, letter * 8)
    assert doctor(folder, store_url) == (0, ["Checked 5 tables, and found 0 problems."])

    for code in ("BBBBBBBB", "CCCCCCCC", "DDDDDDDD"):
        await bench.ask(SetAside("it drew no board"), code=code)
    await bench.ask(AdminCommand("end", End()), code="DDDDDDDD")
    damage = "UPDATE journal SET entry = ? WHERE code = 'BBBBBBBB' AND seq = 2"
    bench.store.database.execute(damage, b"\xc1")
    folder.replace_keys()
    status, (keys, damaged, aside, count) = doctor(folder, store_url)
    assert status == 1 and "keys.json is from another server" in keys
    assert (
        aside.startswith("CCCCCCCC  tictactoe  set aside: ")
        and "it drew no board. Its journal loads" in aside
    )
    assert damaged.startswith("BBBBBBBB  tictactoe  cannot be loaded: entry 2 of its journal")
    assert count == "Checked 4 tables, and found 3 problems."


@pytest.mark.extended
async def test_it_outlives_rules_that_loop_or_end_their_process(
    bench, folder, store_url, tmp_path, monkeypatch, request
):
    (rules := tmp_path / "rules.py").write_text(RULES)
    monkeypatch.setenv(LOAD_VARIABLE, str(rules))
    installed.cache_clear()
    request.addfinalizer(installed.cache_clear)
    for cell, letter in enumerate("ABCD"):
        await play(bench, letter * 8, "copy", cell)
    command = "doctor", "--data", folder.path, f"--store={store_url}"
    assert gamenight(*command).stdout.count("Give doctor the same --load") == 4
    assert gamenight(*command, "--load", rules).returncode == 0
    done = gamenight(*command, "--load", rules, MISBEHAVE="1")
    loops, exits, is_stuck, count = done.stdout.splitlines()
    assert loops.startswith("AAAAAAAA  copy") and f"too long at {rules}, line" in loops
    assert exits.startswith("BBBBBBBB  copy") and "its process" in exits
    assert is_stuck.startswith("CCCCCCCC") and f"interrupted at {rules}, line" in is_stuck
    assert (count, done.stderr) == ("Checked 4 tables, and found 3 problems.", "")


@pytest.fixture
def old_store(folder):
    with closing(sqlite3.connect(folder.store)) as old:
        old.executescript((Path(__file__).parents[1] / "store/formats/1.sql").read_text())
    return folder.store


def test_it_checks_an_older_format_as_it_is(folder, old_store):
    before = old_store.read_bytes()
    status, (note, count) = doctor(folder)
    assert status == 0 and "has format 1" in note and not count.startswith("Checked 0")
    assert old_store.read_bytes() == before and folder.mark() is None


def test_it_finds_a_damaged_page(folder, old_store):
    with closing(sqlite3.connect(old_store)) as old:
        [(page,)] = old.execute("SELECT rootpage FROM sqlite_master WHERE name = 'journal'")
        [(size,)] = old.execute("PRAGMA page_size")
    with old_store.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    status, (_, damage, table, *_) = doctor(folder)
    assert status == 1 and "The store is damaged" in damage and "rows cannot be read" in table


def test_it_makes_no_store(tmp_path):
    status, [line] = doctor(DataDir(tmp_path / "typo"))
    assert status == 1 and "has no store" in line and not (tmp_path / "typo").exists()
