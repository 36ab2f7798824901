"""A gateway that is told to stop first answers what it has taken in."""

import asyncio
import signal
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import ssh_clients
from faults.cluster import Cluster, until
from harness import REJOIN_CODE, Conversation
from ports import is_listening
from web_clients import Web, chat_in, mark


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


async def test_so_is_a_terminal_over_ssh(tmp_path):
    with Cluster(tmp_path / "data") as cluster:
        *_, gateway = await cluster.start("broker", "engine", "ssh")
        async with ssh_clients.connect(gateway.port) as connection:
            ann = await ssh_clients.converse(connection)
            async with drained_midway(cluster, gateway):
                await ann.ask("Ann\r\ncreate tictactoe", "Hello")
            await ann.expect(rf"The server is stopping\.\s+.*{REJOIN_CODE}")


async def test_moves_and_long_polls_on_the_web_are_answered(tmp_path):
    with Cluster(tmp_path / "data") as cluster:
        *_, gateway = await cluster.start("broker", "engine", "lobby", "web")
        async with aiohttp.ClientSession() as http:
            web = Web(http, SimpleNamespace(url=f"http://{gateway.host}:{gateway.port}"))
            ann = await web.socket("Ann")
            await ann.do("create", game="tictactoe")
            joining = {"name": "Bob", "code": ann.entered["code"]}
            bob = await web.call("/api/seats", joining, status=201)
            cy = await web.call("/api/tables", {"name": "Cy", "game": "tictactoe"}, status=201)
            async with drained_midway(cluster, gateway):
                answers = asyncio.gather(
                    ann.do("act", action=mark(4)),
                    web.call("/api/seat/say", {"text": "Hi"}, token=bob["token"]),
                    web.call("/api/seat?wait=60", token=cy["token"]),
                )
                for _ in range(3):  # by which time the gateway has read all that
                    await asyncio.create_task(web.call("/api/games"))
            _, said, waited = await answers
            assert chat_in(said["update"]) == ["Hi"]
            assert waited["update"]["table"]["status"] == "waiting"
