"""The server under test, and how to connect a player to it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from urllib.parse import urlsplit

import aiohttp

from gamenight.bus.address import LOOPBACK
from gamenight.bus.data_dir import DataDir
from gamenight.client import connect
from gamenight.errors import Invalid

from .players import BusPlayer, LoadPlayer, TelnetPlayer, WebsocketPlayer

Connect = Callable[[str], Awaitable[LoadPlayer]]  # given the player's name

TELNET_PORT = 10670
LOCAL = {"websocket": f"ws://{LOOPBACK}:8001", "telnet": f"telnet://{LOOPBACK}"}
CLIENTS = {"telnet": "telnet", "gamenight": "bus"}  # by a URL's scheme
CLIENTS |= dict.fromkeys(("ws", "wss", "http", "https"), "websocket")


class Target:
    """A server's URL, and the kind of client that speaks to it."""

    def __init__(self, text: str, folder: DataDir) -> None:
        with suppress(ValueError):
            parts = urlsplit(folder.bus().url if text == "bus" else LOCAL.get(text, text))
            if parts.scheme in CLIENTS and parts.hostname and parts.port != 0:
                self.client = CLIENTS[parts.scheme]
                if self.client == "websocket" and parts.path in ("", "/"):
                    parts = parts._replace(path="/ws")
                self.url = parts.geturl()
                return
        raise Invalid(
            "A target is websocket, telnet or bus, for the local server; "
            "or ws://HOST:PORT, telnet://HOST:PORT or a bus URL."
        )

    async def open(self, cleanup: AsyncExitStack) -> Connect:
        """Return a function that connects one player. `cleanup` closes every connection."""
        if self.client == "bus":
            bus = await cleanup.enter_async_context(connect(self.url))
        elif self.client == "websocket":
            unlimited = aiohttp.TCPConnector(limit=0)
            http = aiohttp.ClientSession(connector=unlimited, middlewares=[_refuse_redirects])
            await cleanup.enter_async_context(http)

        async def connect_player(name: str) -> LoadPlayer:
            if self.client == "bus":
                return BusPlayer(bus, name)
            if self.client == "websocket":
                socket = http.ws_connect(self.url, timeout=aiohttp.ClientWSTimeout(ws_close=1))
                return WebsocketPlayer(await cleanup.enter_async_context(socket), name)
            url = urlsplit(self.url)
            reader, writer = await asyncio.open_connection(url.hostname, url.port or TELNET_PORT)
            cleanup.callback(writer.close)
            player = TelnetPlayer(reader, writer)
            await player.log_in(name)
            return player

        return connect_player


async def _refuse_redirects(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    response = await send(request)
    if 300 <= response.status < 400:
        response.close()
        raise Invalid("That address redirects, and load goes only where you send it.")
    return response
