"""A stored table goes on by the table logic that it was made with.

Release 0.1.0 wrote `table_logic_1`: a store, and each table's public events. Never edit them.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from engine_bench import Bench, token
from memory_cluster import MemoryCluster
from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight.gateways.common.session import Session, SessionListener
from gamenight.protocol.commands import Kick, Mute
from gamenight.protocol.table import AdminCommand, Join, Watch
from gamenight.services.engine import commands
from gamenight.services.engine.rebuild import RulesMissing, new_table
from gamenight.services.store.journal import LOGIC_VERSION

SAMPLE = Path(__file__).parent / "table_logic_1"
EVENTS = json.loads((SAMPLE / "events.json").read_text())
TIMED_OUT, LEFT_BOTS, LEFT_QUEUE, NAMESAKES = (letter * 8 for letter in "TBQN")


@pytest.fixture
def bench(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript((SAMPLE / "store.sql").read_text())
    return Bench(tmp_path / "old.db")


def events_by_the_newest_logic(bench, code):
    table = new_table(replace(bench.store.tables.load(code).spec, logic_version=LOGIC_VERSION))
    for entry in bench.journal(code):
        commands.apply(table, entry)
    return [decode(event) for event in table.public.since(0)]


@pytest.mark.parametrize("code", EVENTS)
async def test_a_stored_table_replays_as_it_was_played(bench, code):
    assert (await bench.ask(Watch(after=0), code=code)).events == EVENTS[code]


@pytest.mark.parametrize("code", [TIMED_OUT, LEFT_BOTS, LEFT_QUEUE])
def test_the_sample_goes_through_what_has_changed(bench, code):
    assert events_by_the_newest_logic(bench, code) != EVENTS[code]


def test_a_time_out_that_ends_a_deal_leaves_the_next_turn_to_its_player(bench):
    *played, drew, discarded, _ = EVENTS[TIMED_OUT]
    assert (drew["type"], discarded["type"]) == ("drew", "discarded")
    assert played[-1] == {"type": "turn_started", "seat": drew["seat"], "turn_number": 1}
    assert events_by_the_newest_logic(bench, TIMED_OUT) == played


def test_a_table_with_newer_logic_waits_for_it(bench):
    spec = bench.store.tables.load(TIMED_OUT).spec
    with pytest.raises(RulesMissing, match="newer rules"):
        new_table(replace(spec, logic_version=LOGIC_VERSION + 1))


@pytest.mark.parametrize(("seat", "name"), [(0, "Ann"), (1, "Ann\u200c")], ids=ascii)
async def test_stored_namesakes_return_and_are_told_apart(bench, seat, name):
    assert (await bench.ask(Join("back", token(name), name), code=NAMESAKES)).seat == seat
    await bench.wait(6)
    await bench.ask(AdminCommand("mute", Mute(name)), code=NAMESAKES)
    await bench.ask(AdminCommand("kick", Kick(name)), code=NAMESAKES)
    players = (await bench.restarted().ask(Watch(), code=NAMESAKES)).table.players
    assert [each.name for each in players[:2] if each.muted or each.left] == [name]


async def test_a_stored_namesake_retakes_their_own_seat_by_name(bench):
    await bench.wait(6)
    assert (await bench.ask(Join("back", token("new"), "Ann\u200c"), code=NAMESAKES)).seat == 1


async def test_a_stored_player_with_a_blank_name_returns(bench):
    async with MemoryCluster(bench.path) as cluster:
        requester = cluster.gateway.requester_for("192.0.2.1")
        session = Session(requester, SessionListener())
        await session._move_to(requester.open_seat(NAMESAKES, Join("back", token("\u3164"))))
        assert session.name == "\u3164" and session.seat.latest.seat == 4
