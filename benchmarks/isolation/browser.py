"""A client of `/ws` that sends what the browser client sends."""

import asyncio
import itertools
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import aiohttp
import msgspec

from gamenight.errors import GamenightError, Unavailable, error_for

Json = dict[str, Any]
AFTER = -1000  # with which a seat is retaken


class Browser:
    """One player's connection. Its methods raise the server's refusal, or `ConnectionError`."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.code = self.token = ""
        self.update: Json = {}  # the latest, always with its `table`
        self.events: Counter[str] = Counter()  # by type
        self.exited: Json = {}
        self._socket = socket
        self._ids = itertools.count(1)
        self._replies: dict[int, Json] = {}
        self._changed = asyncio.Event()
        self._is_closed = False

    @property
    def is_over(self) -> bool:
        return bool(self.update and self.update["table"]["status"] == "over")

    @property
    def is_my_turn(self) -> bool:
        return bool(self.update and self.update["seat"] in self.update["waiting_on"])

    async def request(self, type: str, **fields: Any) -> Any:
        id = next(self._ids)
        await self._socket.send_json({"type": type, "id": id, **fields})
        await self.until(lambda: id in self._replies)
        reply = self._replies.pop(id)
        if reply["type"] == "error":
            raise error_for(reply["code"], reply["message"])
        return reply.get("result")

    async def insist(self, type: str, **fields: Any) -> Any:
        """Send a request, and again for as long as the answer is `retry`."""
        while True:
            with suppress(Unavailable):
                return await self.request(type, **fields)
            await asyncio.sleep(0.25)

    async def refusal(self, type: str, **fields: Any) -> str | None:
        """Send a request, and return the code of its error, if it gets one."""
        try:
            await self.request(type, **fields)
        except GamenightError as error:
            return error.code
        return None

    async def create(self, game: str, *bots: str, **options: Any) -> None:
        await self.request("create", game=game, options=options, listed=True, bots=bots)

    async def resume(self, token: str) -> None:
        await self.insist("resume", token=token, after=AFTER)

    async def act(self, action: Json) -> None:
        await self.request("act", action=action, seen=self.update["seq"], key=new_key())

    async def replay(self, code: str) -> list[list[int]]:
        """Page through a replay, and return the `seq` of each page's updates."""
        pages: list[list[int]] = []
        while True:
            page = await self.insist("replay", code=code, after=pages[-1][-1] if pages else 0)
            pages.append([update["seq"] for update in page["updates"]])
            if not page["more"]:
                return pages

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self._is_closed:
                raise ConnectionError("The server closed the connection.")
            self._changed.clear()
            await self._changed.wait()

    async def read(self) -> None:
        try:
            async for frame in self._socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self._on_message(msgspec.json.decode(frame.data))
                    self._changed.set()
        finally:
            self._is_closed = True
            self._changed.set()

    def _on_message(self, message: Json) -> None:
        match message["type"]:
            case "ok" | "error" if "id" in message:
                self._replies[message["id"]] = message
            case "entered":
                self.code, self.token = message["code"], message["token"]
                self.update, self.exited = {}, {}
            case "update":
                self.update = message | {"table": message.get("table") or self.update["table"]}
                self.events.update(event["type"] for event in message["events"])
            case "exited":
                self.exited = message


def new_key() -> str:
    return secrets.token_hex(8)


@asynccontextmanager
async def open_browser(port: int, name: str, as_released: bool = False) -> AsyncIterator[Browser]:
    """Connect as a new player, or as the first release's browser client did."""
    async with aiohttp.ClientSession() as http:  # which drops the socket, as a closed tab does
        browser = Browser(await http.ws_connect(f"ws://127.0.0.1:{port}/ws", max_msg_size=0))
        reader = asyncio.create_task(browser.read())
        try:
            if as_released:
                await browser.request("text")
                await browser.request("name", name=name)
            else:
                await browser.request("configure", heartbeat=True, requeue=False)
                await browser.request("create_player", name=name)
                await browser.request("text", boards=[])
            yield browser
        finally:
            reader.cancel()
