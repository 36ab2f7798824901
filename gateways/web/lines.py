"""The limits on a connection, which aiohttp does not have: how many, how idle and how fast."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import cast

from aiohttp import WSCloseCode, WSMsgType, web

from gamenight.bus.vetting import GUEST
from gamenight.door import Door, source
from gamenight.errors import TooMuch

IDLE_S = 75.0  # without a whole request; longer than proxies keep a spare connection
BYTES_PER_MESSAGE = 1024  # what is large counts as several


class Line(asyncio.Protocol):
    """Stands between a connection and aiohttp's protocol for it."""

    def __init__(self, http: asyncio.Protocol, door: Door, is_proxy: Callable[[str], bool]) -> None:
        self._http = http
        self._door = door
        self._is_proxy = is_proxy
        self._address: str | None = None  # that it is counted against
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        host = (transport.get_extra_info("peername") or [""])[0]
        try:
            if not self._is_proxy(host):
                self._door.connect(source(host))
                self._address = source(host)
        except TooMuch as error:
            head = "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nContent-Type: text/plain"
            self._transport.write(f"{head}\r\n\r\n{error}\n".encode())
            self._transport.close()
        else:
            self._wait()
            self._http.connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._address is not None:
            self._door.disconnect(self._address)
        if self._timer:
            self._timer.cancel()
            self._timer = None
            self._http.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._timer:
            self._http.data_received(data)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    @contextmanager
    def busy(self) -> Iterator[None]:
        if self._timer:
            self._timer.cancel()
        try:
            yield
        finally:
            if self._timer:
                self._wait()

    def _wait(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(IDLE_S, self._transport.abort)


def line_of(request: web.Request) -> Line:
    line = request.transport.get_protocol() if request.transport else None
    if not isinstance(line, Line):
        raise ConnectionResetError
    return line


async def messages(
    socket: web.WebSocketResponse, refuse: Callable[[TooMuch], None]
) -> AsyncIterator[str | bytes]:
    """What a websocket is sent, until it is sent too much. Make it with `autoping=False`."""
    guest = GUEST.get()
    assert guest
    async for message in socket:
        if message.type is WSMsgType.ERROR:
            return
        try:
            guest.count(1 + len(message.data) / BYTES_PER_MESSAGE)
        except TooMuch as error:
            refuse(error)
            await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=str(error).encode())
            return
        if message.type is WSMsgType.PING:
            await socket.pong(message.data)
        elif message.type is not WSMsgType.PONG:
            yield message.data
