"""A tic-tac-toe player for each kind of client. Each method waits for the server to confirm."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

import aiohttp
import msgspec

from gamenight.client import Client, Seat, Update
from gamenight.core.sanitize import plain_text
from gamenight.errors import InternalError, Invalid, Unavailable, error_for

GAME = "tictactoe"


class BusPlayer:
    """Plays through the Python client library."""

    _seat: Seat

    def __init__(self, client: Client, name: str) -> None:
        self._client = client
        self._name = name

    async def create(self) -> str:
        self._seat = await self._client.create(GAME, self._name, listed=False)
        return self._seat.code

    async def join(self, code: str) -> None:
        self._seat = await self._client.join(code, self._name)

    async def wait_for_start(self) -> None:
        await self._expect(lambda update: update.table.status == "playing")

    async def mark(self, cell: int) -> None:
        await self._seat.act({"type": "mark", "cell": cell})

    async def wait_for_mark(self, cell: int) -> None:
        await self._expect(lambda update: update.view.cells[cell])

    async def leave(self) -> None:
        await self._seat.leave()

    async def _expect(self, test: Callable[[Update], object]) -> None:
        updates = aiter(self._seat)
        while not test(self._seat.latest):
            if not await anext(updates, None):
                raise InternalError("A player lost their seat.")


class WebsocketPlayer:
    """Plays through the web gateway's `/ws`."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse, name: str) -> None:
        self._socket = socket
        self._name = name

    async def create(self) -> str:
        await self._send(type="create", game=GAME, name=self._name, listed=False)
        return str((await self._expect("entered"))["code"])

    async def join(self, code: str) -> None:
        await self._send(type="join", code=code, name=self._name)
        await self._expect("entered")

    async def wait_for_start(self) -> None:
        await self._expect("update", lambda sent: sent.get("table", {}).get("status") == "playing")

    async def mark(self, cell: int) -> None:
        await self._send(type="act", action={"type": "mark", "cell": cell})
        await self.wait_for_mark(cell)

    async def wait_for_mark(self, cell: int) -> None:
        await self._expect("update", lambda sent: sent["view"]["cells"][cell])

    async def leave(self) -> None:
        await self._send(type="leave", id=1)
        await self._expect("ok")

    async def _send(self, **request: object) -> None:
        await self._socket.send_frame(msgspec.json.encode(request), aiohttp.WSMsgType.TEXT)

    async def _expect(self, kind: str, test: Callable[[Any], object] = bool) -> Any:
        async for frame in self._socket:
            try:
                message = msgspec.json.decode(frame.data)
                if message["type"] == kind and test(message):
                    return message
                if message["type"] == "error":
                    raise error_for(message["code"], plain_text(message["message"]))
            except (msgspec.DecodeError, LookupError, TypeError):
                raise Invalid("That websocket is not the /ws of a gamenight server.") from None
        raise Unavailable("The server closed a websocket.")


class TelnetPlayer:
    """Plays over a bare socket, as `nc` does. A refusal is only text, so it shows as a timeout."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._unread = b""

    async def log_in(self, name: str) -> None:
        await self._expect("Enter your name")
        # A server with --game queues newcomers, but never pairs two of one name.
        await self._ask("load", "Hello")
        await self.leave()
        await self._ask(f"/name {name}", name)

    async def create(self) -> str:
        return (await self._ask(f"create {GAME} private", r", table (\w{8})"))[1].decode()

    async def join(self, code: str) -> None:
        await self._ask(f"join {code}", f", table {code}")

    async def wait_for_start(self) -> None:
        await self._expect(" begins: ")

    async def mark(self, cell: int) -> None:
        await self._ask(str(cell + 1), f"put [XO] on {cell + 1}")

    async def wait_for_mark(self, cell: int) -> None:
        await self._expect(f"put [XO] on {cell + 1}")

    async def leave(self) -> None:
        await self._ask("/leave", r"Lobby\.")

    async def _ask(self, line: str, pattern: str) -> re.Match[bytes]:
        self._writer.write(f"{line}\r\n".encode())
        return await self._expect(pattern)

    async def _expect(self, pattern: str) -> re.Match[bytes]:
        while not (found := re.search(pattern.encode(), self._unread)):
            data = await self._reader.read(65536)
            if not data:
                tail = plain_text(self._unread[-200:].decode(errors="ignore"))
                raise Unavailable(f"The server closed a connection. {tail}".strip())
            self._unread = self._unread[-4096:] + data
        self._unread = self._unread[found.end() :]
        return found


LoadPlayer = BusPlayer | WebsocketPlayer | TelnetPlayer
