"""Processes with many sockets, and with too few."""

import subprocess
import sys

import pytest
from harness import PATIENCE_S, environment

pytestmark = pytest.mark.shared_server

# Prints how many clients it could make watch a table, and why no more. Then it starts afresh.
WATCHERS = """
import asyncio, contextlib, resource, sys, zmq, gamenight
from gamenight.bus import async_socket

bus, files, sockets = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
async_socket.MAX_SOCKETS = sockets or async_socket.MAX_SOCKETS
zmq.Context.instance().socket(zmq.PAIR).close()  # as a program with other uses for ZeroMQ does

async def main():
    async with gamenight.connect(bus) as host:
        code = (await host.create("tictactoe", "Ann")).code
        async with contextlib.AsyncExitStack() as clients:
            try:
                for count in range(1, 201):
                    await (await clients.enter_async_context(gamenight.connect(bus))).watch(code)
                print(count)
            except gamenight.errors.LimitExceeded as error:
                print(error)
        await asyncio.sleep(0.3)  # ZeroMQ frees sockets in a thread of its own
        async with gamenight.connect(bus) as client:
            await client.watch(code)

asyncio.run(main())
"""


def watchers(server, files, sockets=0):
    command = [sys.executable, "-c", WATCHERS, server.bus, str(files), str(sockets)]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=2 * PATIENCE_S, env=environment()
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@pytest.mark.extended
def test_a_process_may_have_more_sockets_than_zeromq_allows_by_default(server):
    assert watchers(server, files=4096) == "200"


@pytest.mark.parametrize("files", range(100, 108))
@pytest.mark.extended
def test_a_client_that_has_no_files_left_is_told(server, files):
    """A watching client takes 8 files, and any of them may be the one too many."""
    assert "ulimit -n" in watchers(server, files)


@pytest.mark.parametrize("sockets", [15, 16, 17, 18])
@pytest.mark.extended
def test_a_client_that_has_no_sockets_left_is_told(server, sockets):
    assert "no more sockets" in watchers(server, 1024, sockets)
