"""A table that is loaded from a snapshot is the table that its journal gives."""

import random
from unittest.mock import patch

import pytest
from engine_bench import CODE, GATEWAY, token
from msgspec.msgpack import decode

from gamenight import errors
from gamenight.access.caller import SERVER
from gamenight.games.tictactoe import TicTacToe
from gamenight.protocol import codec, commands
from gamenight.protocol.table import AdminCommand, GetReplay, Join, Watch
from gamenight.services.common.worker import Envelope
from gamenight.services.engine import commands as handlers
from gamenight.services.engine import jobs, replay, snapshots
from gamenight.services.engine.table import logs

PLAYERS = {
    "tictactoe": ["Ann", "Bob"],
    "symbols": ["Ann", "Bob"],
    "rummy": ["Ann", "Bob", "Cy"],
    "taboo": ["Ann", "Bob", "Cy", "Dee"],
    "eggdrop": ["Ann", "Bob"],
}


@pytest.fixture(autouse=True)
def often(monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY_ENTRIES", 5)
    monkeypatch.setattr(logs, "RECENT_REQUESTS", 2)


@pytest.fixture
def applied():
    """Counts the entries that are applied."""
    with patch.object(handlers, "apply", side_effect=handlers.apply) as spy:
        yield spy


async def everything(bench, names, after=0):
    """All that each audience is told, less what depends on the moment."""
    requests = [Watch(after), *(Join(name, token(name), after=after) for name in names)]
    replies = [await bench.ask(request) for request in requests]
    return [(r.seq, r.events, r.view, r.moves, r.waiting_on, r.table) for r in replies]


def throw_away(bench, table):
    assert bench.store.database.execute(f"DELETE FROM {table}")


async def chat(bench, lines, first=0):
    for number in range(first, first + lines):
        await bench.do("Ann", commands.Say(f"line {number}"), f"line {number}")


async def lines(bench):
    return [event["text"] for event in await bench.events("table.said")]


@pytest.mark.parametrize("game", PLAYERS)
async def test_a_game_that_keeps_loading_from_snapshots_is_the_game_that_its_journal_gives(
    bench, game
):
    names, choose = PLAYERS[game], random.Random(game).choice
    options = {"level": "12"} if game == "eggdrop" else {}
    await bench.table(game, *names, seats=len(names), **options)
    if game == "taboo":
        await bench.do("Ann", commands.Start())
    for turn in range(30):
        await bench.do("Ann", commands.Say("#" * (turn + 1)))  # no word that a card could forbid
        seen = {name: await bench.join(name) for name in names}
        if movers := [name for name in names if seen[name].moves]:
            name = choose(movers)
            await bench.do(name, commands.Move(choose(seen[name].moves)))
        if turn % 6 == 5:
            live = await everything(bench, names, turn)
            bench = bench.restarted()
            assert await everything(bench, names, turn) == live
    from_snapshot = await everything(bench.restarted(), names)
    throw_away(bench, "snapshots")
    assert await everything(bench.restarted(), names) == from_snapshot


async def test_loading_applies_only_the_entries_since_the_snapshot(on_each_store, applied):
    bench = on_each_store
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 101)
    applied.reset_mock()
    assert await lines(bench.restarted()) == [f"line {number}" for number in range(101)]
    assert applied.call_count < 5


@pytest.mark.parametrize(
    "spoil",
    [
        lambda bench, _: throw_away(bench, "snapshots"),
        lambda bench, _: bench.store.database.execute("UPDATE snapshots SET data = x'00' || data"),
        lambda _, patch: patch.setattr(snapshots, "fingerprint", lambda _: b"other rules"),
        lambda _, patch: patch.setattr(snapshots, "_OUR_CODE", b"another release"),
    ],
)
async def test_a_snapshot_that_cannot_be_trusted_is_made_again(bench, applied, monkeypatch, spoil):
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 21)
    spoil(bench, monkeypatch)
    for expected in (range(23, 24), range(5)):
        applied.reset_mock()
        assert len(await lines(bench.restarted())) == 21
        assert applied.call_count in expected


@pytest.mark.parametrize("request_", [Watch(0), AdminCommand("end", commands.End())])
async def test_old_events_that_are_lost_come_from_the_journal(bench, request_):
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 21)
    throw_away(bench, "old_events WHERE head = 10")
    with pytest.raises(errors.Unavailable):  # which clients retry
        await bench.ask(request_)
    await bench.ask(request_)
    assert len(await lines(bench)) == 21


async def test_an_old_request_is_still_carried_out_once(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 21)
    bench = bench.restarted()
    await chat(bench, 21)
    await bench.join("Ann", "a newer connection")
    with pytest.raises(errors.Displaced):
        await bench.join("Ann")
    assert len(await lines(bench)) == 21


async def test_catching_up_sends_the_newest_events_that_fit(bench, monkeypatch):
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 40, first=10)
    size = len(codec.encode((await bench.look()).events[-1]))
    for module in (logs, snapshots):
        monkeypatch.setattr(module, "MAX_CATCH_UP_BYTES", 12 * size)
    assert await lines(bench.restarted()) == [f"line {number}" for number in range(38, 50)]


async def test_a_long_games_record_and_replay_are_whole_and_the_replay_is_made_once(
    bench, applied, monkeypatch
):
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 30)
    await bench.do("Bob", commands.Leave())
    events = (await bench.look()).events
    record = decode(bench.store.results.record(CODE))
    assert [event for update in record["events"] for event in update] == events
    monkeypatch.setattr(replay, "PAGE_BYTES", 1)
    applied.reset_mock()
    pages = [await bench.ask(GetReplay(after)) for after in range(34)]
    assert [event for page in pages for event in page.updates[0].events] == events
    assert all(page.updates[0].table for page in pages) and not pages[-1].more
    assert applied.call_count == len(bench.journal())


async def test_a_state_that_cannot_be_pickled_is_replayed_while_others_play(bench, monkeypatch):
    def setup(game, table, setup=TicTacToe.setup):
        table.unpicklable = lambda: None
        return setup(game, table)

    monkeypatch.setattr(TicTacToe, "setup", setup)
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 50)
    assert bench.store.snapshots.load(CODE) is None
    monkeypatch.setattr(jobs, "SLICE_S", 0)
    bench = bench.restarted()
    for ref, code in enumerate([CODE, "22222222"], 1000):
        bench.engine.inbox.append(Envelope(GATEWAY, SERVER, ref, Watch(), code))
    assert [ref for _, ref, _ in await bench.engine.work()] == [1001]
    assert len(await lines(bench)) == 50


@pytest.mark.parametrize(("after", "first"), [(-1, 100), (-60, 41), (-5000, 0)])
async def test_a_negative_after_gives_the_last_updates(bench, after, first):
    await bench.table("tictactoe", "Ann", "Bob")
    await chat(bench, 101)
    for request in (Watch(after), Join("Bob", token("Bob"), after=after)):
        events = (await bench.restarted().ask(request)).events
        said = [event["text"] for event in events if event["type"] == "table.said"]
        assert said == [f"line {number}" for number in range(first, 101)]
