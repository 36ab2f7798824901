"""Particular faults, at the moments when they do most harm."""

import asyncio
import signal
from contextlib import asynccontextmanager, closing

import pytest
from faults import chaos
from faults.cluster import Cluster, until

from gamenight import IllegalMove, connect
from gamenight.access.caller import SERVER
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.client import Client
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.core.codes import new_id
from gamenight.events import Dropped
from gamenight.games.tictactoe.rules import Mark
from gamenight.protocol.commands import Move, Say
from gamenight.services.store.journal import Entry

CLOCK_S = 6


@asynccontextmanager
async def table(data, **options):
    """A broker, an engine, and tic-tac-toe at which it is Ann's turn."""
    with Cluster(data) as cluster:
        await cluster.start("broker", "engine")
        async with connect(cluster.address.url) as client:
            ann = await client.create("tictactoe", "Ann", options)
            bob = await client.join(ann.code, "Bob")
            await until(lambda: ann.latest.table.status == "playing")
            yield cluster, ann, bob


async def test_down_time_costs_no_turn(tmp_path):
    async def outlast(fault, *roles):
        data = tmp_path / "-".join([fault.__name__, *roles])
        async with table(data, clock=CLOCK_S) as (cluster, ann, _):
            victims = [member for member in cluster.members if member.role in roles]
            await asyncio.gather(*(fault(cluster, victim, CLOCK_S + 1) for victim in victims))
            await ann.act(Mark(4))
            assert ann.latest.view.cells[4] == "X"

    async with asyncio.TaskGroup() as group:
        group.create_task(outlast(chaos.kill, "broker"))
        group.create_task(outlast(chaos.kill, "engine"))
        group.create_task(outlast(chaos.freeze, "broker", "engine"))


async def test_a_gateway_that_dies_late_in_a_turn_does_not_cost_it(tmp_path):
    with Cluster(tmp_path / "data") as cluster:
        await cluster.start("broker", "engine")
        async with connect(cluster.address.url) as client:
            secret = cluster.folder.keys().service
            with closing(Connection(ZmqTransport(cluster.address, secret), "telnet")) as gateway:
                ann = await Client(Requester(gateway, SERVER)).create(
                    "tictactoe", "Ann", {"clock": 2}
                )
                bob = await client.join(ann.code, "Bob")
            async for update in bob:
                assert update.table.result is None
                if any(isinstance(event, Dropped) for event in update.events):
                    break


async def test_an_engine_that_thaws_does_not_play_a_move_that_was_refused_meanwhile(tmp_path):
    async with table(tmp_path / "data") as (cluster, ann, bob):
        # An engine that has the table in memory is stopped by the fence. This one will not have.
        [frozen] = cluster.all("engine")
        ann.close(), bob.close()
        connection = bob._subscription._connection
        await until(lambda: connection.requests.are_answered)
        await chaos.kill(cluster, frozen)
        frozen.send(signal.SIGSTOP)
        out_of_turn = asyncio.create_task(bob._call(Move(Mark(0))))
        [other] = await cluster.start("engine")
        with pytest.raises(IllegalMove, match="not your turn"):
            await out_of_turn
        await cluster.until_dropped(frozen)
        await ann._call(Move(Mark(4)))
        frozen.send(signal.SIGCONT)
        await cluster.until_joined(frozen)
        await other.stop(signal.SIGTERM)
        feed = await Client(Requester(connection, SERVER)).watch(bob.code)
        assert feed.latest.view.cells[0] is None


async def test_a_spectator_hears_of_a_commit_that_its_engine_did_not_live_to_publish(tmp_path):
    async with (
        table(tmp_path / "data") as (cluster, ann, _),
        connect(cluster.address.url) as client,
    ):
        feed = await client.watch(ann.code)
        seen = feed.latest.seq
        with cluster.open_store() as store:
            async with store.database.transaction():
                entry = Entry(0.0, Say("Last words"), 0, new_id())
                stored = store.tables.load(ann.code)
                assert store.tables.append(stored.key, store.tables.head(stored.key), [entry])
        with pytest.raises(IllegalMove):  # so that the engine looks, and has nothing to write
            await ann.act(Mark(9))
        await until(lambda: feed.latest.seq > seen)
        assert feed.latest.events[0].text == "Last words"
