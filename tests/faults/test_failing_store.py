"""While the store fails no move is acknowledged, and play goes on when it is back."""

import asyncio
import os
import resource
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest
from compatibility.served import fetch
from harness import Server, gamenight, wait_for
from postgres import PASSWORD
from processes import command_line

from gamenight.client import connect
from gamenight.core.codes import new_id, new_token
from gamenight.errors import Unavailable
from gamenight.protocol.commands import Move
from gamenight.protocol.lobby import Enqueue
from gamenight.protocol.table import SeatCommand


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data", engines=None) as running:
        yield running


async def play_through(server, failure, cause):
    async def until_health_is(status):
        await asyncio.to_thread(wait_for, lambda: fetch(server, "/healthz")[0] == status)

    async with connect(server.bus) as client:
        ann = await client.create("tictactoe", "Ann")
        bob = await client.join(ann.code, "Bob")
        await ann.say("hello")
        move = SeatCommand(new_id(), ann.token, Move(ann.latest.moves[0]))
        enqueue = Enqueue(new_id(), new_token(), "Cy", "symbols")
        with failure:
            with pytest.raises(Unavailable, match=f"cannot use its store just now: .*{cause}"):
                await client._requester.call(move, ann.code, timeout=4)
            with pytest.raises(Unavailable):
                await client._requester.call(enqueue, timeout=1)
            assert not bob.latest.my_turn
            await until_health_is(503)
        await until_health_is(200)  # before any player writes
        await client._requester.call(move, ann.code)
        await client._requester.call(enqueue)
        await bob.say("still here")
        assert len(bob.latest.moves) == 8
    server.stop()
    server.start()
    async with connect(server.bus) as client:
        assert len((await client.rejoin(bob.token)).latest.moves) == 8


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process on Linux only")
async def test_no_room_to_write(server):
    pids = server.pids("engine") + server.pids("lobby")

    @contextmanager
    def full():
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        size = (server.data / "gamenight.db-wal").stat().st_size
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, before[1]))
        yield
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, before)

    await play_through(server, full(), "disk")


async def test_locked_by_another_program(server):
    @contextmanager
    def locked():
        with closing(sqlite3.connect(server.data / "gamenight.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    await play_through(server, locked(), "lock")


async def test_the_file_is_gone(server):
    @contextmanager
    def gone():
        away = (server.data / "gamenight.db").rename(server.data / "away")
        newcomer = gamenight("engine", "--data", server.data)
        assert "it is missing" in newcomer.stderr  # and is not replaced by an empty one
        yield
        away.rename(server.data / "gamenight.db")

    await play_through(server, gone(), "its file is missing")


async def test_postgres_is_gone_and_its_password_shows_nowhere(tmp_path, postgres, postgres_url):
    @contextmanager
    def gone():
        postgres.stop()
        try:
            yield
        finally:
            postgres.start()

    with Server(tmp_path / "data", "--store", postgres_url) as server:
        await play_through(server, gone(), "its database does not answer")
        (first,) = server.pids("engine")  # a copy of `serve`, with that command line
        os.kill(first, signal.SIGKILL)
        (second,) = wait_for(lambda: set(server.pids("engine")) - {first})
        command = command_line(second)
    assert "gamenight engine" in command
    assert PASSWORD not in command + server.greeting + server.log.read_text()
    assert not (server.data / "gamenight.db").exists()
