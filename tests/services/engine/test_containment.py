"""Whatever a game's code or a table's data does, only that table stops, and it can go on later."""

import sys
from contextlib import ExitStack
from unittest.mock import patch

import pytest
from engine_bench import CODE, token
from msgspec.structs import replace

from gamenight import Result, errors
from gamenight.games.taboo import dealing
from gamenight.games.tictactoe import Marked, TicTacToe
from gamenight.protocol import codec, commands
from gamenight.protocol.table import (
    AdminCommand,
    Create,
    GetReplay,
    Released,
    Retry,
    SeatCommand,
    SetAside,
)
from gamenight.services.engine import rebuild
from gamenight.services.engine.live import MAX_MESSAGE_BYTES

OTHER = "22222222"


def recurse(*_):
    return recurse()


def refuse(*_):
    raise errors.IllegalMove("Not now.")


def misbehave(hook, bad):
    """Has a hook misbehave once the centre is taken."""
    good = getattr(TicTacToe, hook)
    return patch.object(
        TicTacToe,
        hook,
        lambda game, state, *rest: (bad if state.cells[4] else good)(game, state, *rest),
    )


def set_aside(bench):
    return {table.code: table.reason for table in bench.store.faults.newest(9)}


@pytest.fixture
async def tables(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.mark("Ann", 0)
    await bench.ask(Create("id", token("Cy"), "Cy", game="tictactoe"), code=OTHER)
    return bench


async def assert_only_that_table_stops(bench, reason):
    assert reason in set_aside(bench)[CODE] and len(set_aside(bench)) == 1
    for again in (bench, bench.restarted()):
        await again.wait(11)
        with pytest.raises(errors.InternalError, match="set aside"):
            await again.join("Ann")
        assert CODE not in again.engine.tables
    await again.ask(SeatCommand("chat", token("Cy"), commands.Say("still here")), code=OTHER)
    assert [table.code for table in again.store.tables.unfinished(True, 9)] == [OTHER]


@pytest.mark.parametrize(
    ("hook", "bad", "reason"),
    [
        ("view", lambda *_: {}["key"], f"KeyError at {__file__}, line"),
        ("moves", lambda *_: sys.exit(), f"SystemExit at {__file__}"),
        ("waiting_on", recurse, f"RecursionError at {__file__}"),
        ("result", refuse, f"IllegalMove at {__file__}"),
        ("view", refuse, f"IllegalMove at {__file__}"),
        ("view", lambda *_: object(), "TypeError, outside the game's code"),
        ("view", lambda *_: "\ud800", "UnicodeEncodeError"),
        ("view", lambda *_: "x" * MAX_MESSAGE_BYTES, "bytes"),
        ("waiting_on", lambda *_: [0.5], "TypeError"),
        ("deadline", lambda *_: float("nan"), "nan"),
        ("result", lambda *_: "a win", "must return a short Result"),
        ("result", lambda *_: Result([7], [], "no such seat"), "must return a short Result"),
        ("result", lambda *_: Result([0], [0.5, 0], "halves"), "must return a short Result"),
    ],
)
async def test_a_fault_in_a_hook_sets_the_table_aside_until_a_retry(
    tables, hook, bad, reason, caplog
):
    journal = tables.journal()
    with misbehave(hook, bad), pytest.raises(errors.InternalError, match="set aside"):
        await tables.mark("Bob", 4)
    assert f"table {CODE}: tictactoe is set aside" in caplog.text
    told = [tables.pushed(name)[-1] for name in ("Ann", "Bob")]
    told += [codec.decode(body) for to, _, body in tables.sent if to.endswith(CODE)][-1:]
    assert [(type(each), each.code) for each in told] == [(Released, "internal")] * 3
    await assert_only_that_table_stops(tables, reason)
    assert tables.journal() == journal

    await tables.ask(Retry())
    await tables.mark("Bob", 4)
    assert set_aside(tables) == {}


async def test_a_refusal_that_cannot_be_sent_is_cleaned(tables):
    def apply(*_):
        raise errors.IllegalMove("\ud800" + "long " * 10**6)

    with patch.object(TicTacToe, "apply", apply), pytest.raises(errors.IllegalMove) as refusal:
        await tables.mark("Bob", 4)
    assert str(refusal.value).startswith("?long") and len(str(refusal.value)) == 2000


async def test_a_fault_in_a_timer_stops_a_table_that_nobody_is_asking_about(tables):
    with misbehave("deadline", lambda *_: 3.0), misbehave("expire", lambda *_: 1 / 0):
        await tables.mark("Bob", 4)
        await tables.wait(4)
        await assert_only_that_table_stops(tables, "ZeroDivisionError")


async def test_a_fault_in_a_lookup_undoes_what_it_remembered(on_each_store):
    bench = on_each_store

    def run(_lookup, storage):
        storage.remember({"half": "done"})
        raise errors.NotFound("a lookup may not refuse")

    kinds = [
        kind for kind in vars(dealing).values() if isinstance(kind, type) and "run" in vars(kind)
    ]
    with ExitStack() as stack:
        for kind in kinds:
            stack.enter_context(patch.object(kind, "run", run))
        with pytest.raises(errors.InternalError):
            await bench.table("taboo", "Ann")
    assert bench.store.database.rows("SELECT key FROM memory") == []
    assert f"NotFound at {__file__}" in set_aside(bench)[CODE]
    await bench.ask(Retry())
    await bench.table("taboo", "Ann")


async def test_a_fault_in_making_a_table_is_only_a_refusal(bench, caplog):
    broken = patch.object(TicTacToe, "check_options", lambda *_: {}["key"])
    with broken, pytest.raises(errors.InternalError, match="no table was made"):
        await bench.table("tictactoe", "Ann")
    assert f"tictactoe cannot make a table: KeyError at {__file__}" in caplog.text
    await bench.table("tictactoe", "Ann")


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("UPDATE journal SET entry = x'c1' WHERE seq = 2", "entry 2 of its journal is damaged"),
        ("UPDATE journal SET entry = 7 WHERE seq = 2", "entry 2 of its journal is damaged"),
        ("DELETE FROM journal WHERE seq = 2", "entry 2 of its journal is missing"),
        ("UPDATE tables SET charter = x'90', info = x'90' WHERE 1", "its spec is damaged"),
        ("UPDATE tables SET updated_at = 'soon' WHERE 1", "TypeError"),
    ],
)
async def test_damaged_data_stops_its_table_which_the_operator_can_end(tables, sql, reason):
    tables.store.database.execute(f"{sql} AND code = ?", CODE)
    bench = tables.restarted()
    await bench.work()
    await assert_only_that_table_stops(bench, reason)
    await bench.ask(AdminCommand("end", commands.End()))
    assert set_aside(bench) == {} and bench.store.tables.counts()[0] == 1
    with pytest.raises(errors.NotFound, match="operator has ended"):
        await bench.restarted().join("Ann")


async def test_a_damaged_move_that_still_reads_as_one_is_not_played(tables):
    (entry,) = tables.store.database.rows("SELECT entry FROM journal WHERE seq = 3")[0]
    damaged = entry.replace(b"cell\x00", b"cell\x01")
    tables.store.database.execute("UPDATE journal SET entry = ? WHERE seq = 3", damaged)
    bench = tables.restarted()
    await bench.work()
    await assert_only_that_table_stops(bench, "entry 3. The game's files are as they were")


async def test_only_the_server_may_set_a_table_aside_or_retry_it(tables):
    for request in (SetAside("why"), Retry()):
        with pytest.raises(errors.Forbidden):
            await tables.ask(request, sender="client/1")
    await tables.ask(SetAside("it cannot be shown"))
    await assert_only_that_table_stops(tables, "it cannot be shown")


@pytest.fixture
def edited(monkeypatch):
    """The game's source files are not what they were."""
    return lambda: monkeypatch.setattr(rebuild, "fingerprint", lambda _: b"edited")


def mirror_the_board(monkeypatch):
    view = TicTacToe.view
    monkeypatch.setattr(TicTacToe, "view", lambda *a: replace(view(*a), cells=view(*a).cells[::-1]))


async def test_rules_that_show_something_else_are_not_applied(tables, edited, monkeypatch):
    edited()
    await tables.restarted().look()  # an edit that changes nothing does no harm
    mirror_the_board(monkeypatch)
    with pytest.raises(errors.InternalError):
        await tables.restarted().look()
    assert "do not reproduce entry 3" in set_aside(tables)[CODE]


async def test_a_new_version_may_change_views_but_not_events(tables, edited, monkeypatch):
    edited()
    mirror_the_board(monkeypatch)
    monkeypatch.setattr(TicTacToe, "version", 2)
    await tables.restarted().look()
    apply = TicTacToe.apply
    monkeypatch.setattr(TicTacToe, "apply", lambda *a: (apply(*a), a[-1].emit(Marked(0, 0))))
    with pytest.raises(errors.InternalError):
        await tables.restarted().look()


@pytest.mark.parametrize("version", [1, 2])
async def test_rules_that_end_the_game_sooner_are_not_applied(tables, edited, monkeypatch, version):
    await tables.mark("Bob", 4)
    edited()
    monkeypatch.setattr(TicTacToe, "version", version)
    sooner = misbehave("result", lambda *_: Result([1], [], "the centre wins"))
    with sooner, pytest.raises(errors.InternalError):
        await tables.restarted().look()
    assert "do not reproduce entry 4. Put back the rules" in set_aside(tables)[CODE]


async def test_rules_that_would_reopen_a_finished_game_are_not_applied(tables, edited, monkeypatch):
    for name, cell in (("Bob", 3), ("Ann", 1), ("Bob", 4), ("Ann", 2)):
        await tables.mark(name, cell)
    edited()
    monkeypatch.setattr(TicTacToe, "version", 2)
    monkeypatch.setattr(TicTacToe, "result", lambda *_: None)
    with pytest.raises(errors.InternalError):
        await tables.restarted().look()


async def test_a_replay_shows_what_happened_whatever_the_rules_are_now(tables, monkeypatch):
    for name, cell in (("Bob", 3), ("Ann", 1), ("Bob", 4), ("Ann", 2)):
        await tables.mark(name, cell)
    before = (await tables.ask(GetReplay())).updates
    result = TicTacToe.result
    monkeypatch.setattr(TicTacToe, "result", lambda *a: result(*a) and Result([1], [], "a gift"))
    after = (await tables.restarted().ask(GetReplay())).updates
    assert [each.events for each in after] == [each.events for each in before]
    assert after[-1].view == before[-1].view and after[-1].table.result.winners == [0]
    assert after[0].table.result is None  # or the winner would be announced at every step
