"""A gateway that is told to stop first answers what it has taken in."""

import asyncio
import signal
from contextlib import asynccontextmanager

from faults.cluster import Cluster, until
from harness import REJOIN_CODE, Conversation
from ports import is_listening


@asynccontextmanager
async def drained_midway(cluster, gateway):
    """What is sent in the block waits at a frozen engine until the gateway has begun to stop."""
    [engine] = cluster.all("engine")
    engine.send(signal.SIGSTOP)
    yield
    gateway.send(signal.SIGTERM)
    await until(lambda: not is_listening(gateway.port))
    engine.send(signal.SIGCONT)
    await until(lambda: gateway.process.poll() is not None)
    assert gateway.process.returncode == 0


async def test_a_terminal_is_given_the_rejoin_code_of_a_table_that_was_being_made(tmp_path):
    with Cluster(tmp_path / "data") as cluster:
        *_, gateway = await cluster.start("broker", "engine", "telnet")
        async with drained_midway(cluster, gateway):
            ann = Conversation(*await asyncio.open_connection(gateway.host, gateway.port))
            await ann.ask("Ann\r\ncreate tictactoe", "Hello")
        await ann.expect(rf"The server is stopping\.\s+.*{REJOIN_CODE}")
        ann.close()
