"""The limits that would take minutes or thousands of sockets to reach, made small."""

import asyncio
from contextlib import asynccontextmanager, suppress
from unittest.mock import Mock

import pytest
from aiohttp import web
from harness import PATIENCE_S, Conversation
from memory_transport import MemoryBroker

from gamenight.access import control
from gamenight.access.control import AccessControl
from gamenight.gateways.common.gateway import Gateway
from gamenight.gateways.shell import remote
from gamenight.gateways.telnet import connection
from gamenight.gateways.web import connection as guard


def telnet(access):
    gateway = Gateway(MemoryBroker(access).transport(), "telnet", access)
    return lambda: connection.TelnetConnection(gateway)


def http(access):
    server = web.Server(Mock())
    return lambda: guard.ConnectionGuard(server(), access, lambda _: False)


@asynccontextmanager
async def serving(protocol):
    opened = []

    async def dial():
        opened.append(
            Conversation(*await asyncio.open_connection(*server.sockets[0].getsockname()))
        )
        return opened[-1]

    async with await asyncio.get_running_loop().create_server(protocol, "127.0.0.1", 0) as server:
        try:
            yield dial
        finally:
            for line in opened:
                line.close()


@pytest.mark.parametrize("gateway", [telnet, http])
async def test_one_connection_too_many_is_told_so(gateway, monkeypatch):
    monkeypatch.setattr(control, "MAX_CONNECTIONS_OF_ADDRESS", 2)
    access = AccessControl()
    async with serving(gateway(access)) as dial:
        await dial()
        await dial()
        assert "too many connections from your address" in await (await dial()).rest()
    async with asyncio.timeout(PATIENCE_S):
        while access._connections:
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("password", [None, "sesame"])
async def test_telnet_hangs_up_on_who_never_logs_in(password, monkeypatch):
    monkeypatch.setattr(remote, "LOG_IN_S", 1.0)
    async with serving(telnet(AccessControl(password))) as dial:
        player = await dial()
        await player.ask("sesame\r\nAnn" if password else "Ann", "Hello")
        assert "took too long" in await (await dial()).rest()
        await player.ask("nonsense", "not a command")


async def test_http_hangs_up_on_half_a_request(monkeypatch):
    monkeypatch.setattr(guard, "IDLE_S", 0.1)
    async with serving(http(AccessControl())) as dial:
        line = await dial()
        line.send("GET / HTTP/1.1")
        with suppress(ConnectionResetError):
            assert await line.rest() == ""
