"""The one server that is loaded, and how to connect a player to it."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

import aiohttp

from gamenight.bus.address import LOOPBACK
from gamenight.bus.data_dir import DataDir
from gamenight.client import connect
from gamenight.errors import Invalid

from .players import BusPlayer, Player, over_telnet, over_websocket

Connect = Callable[[str], AbstractAsyncContextManager[Player]]  # given the player's name

TELNET_PORT = 10670
LOCAL = {"websocket": f"ws://{LOOPBACK}:8001", "telnet": f"telnet://{LOOPBACK}"}
CLIENTS = dict.fromkeys(("ws", "wss", "http", "https"), "websocket") | {
    "telnet": "telnet",
    "gamenight": "bus",
}


@dataclass(frozen=True)
class Target:
    client: str
    url: str

    @classmethod
    def parse(cls, text: str, folder: DataDir) -> "Target":
        try:
            parts = urlsplit(folder.bus().url if text == "bus" else LOCAL.get(text, text))
            if parts.scheme in CLIENTS and parts.hostname and parts.port != 0:
                client = CLIENTS[parts.scheme]
                if client == "websocket" and parts.path in ("", "/"):
                    parts = parts._replace(path="/ws")
                return cls(client, parts.geturl())
        except ValueError:
            pass
        raise Invalid(
            "A target is websocket, telnet or bus, for the local server; "
            "or ws://HOST:PORT, telnet://HOST:PORT or a bus URL."
        )

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Connect]:
        if self.client == "bus":
            async with connect(self.url) as client:
                yield lambda name: nullcontext(BusPlayer(client, name))
        elif self.client == "telnet":
            parts = urlsplit(self.url)
            yield partial(over_telnet, str(parts.hostname), parts.port or TELNET_PORT)
        else:
            async with aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0), middlewares=[_refuse_redirects]
            ) as http:
                yield partial(over_websocket, http, self.url)


async def _refuse_redirects(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    response = await send(request)
    if 300 <= response.status < 400:
        response.close()
        raise Invalid("That address redirects, and load goes only where you send it.")
    return response
