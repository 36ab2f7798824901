"""The limits on a connection that aiohttp does not have: how many, and how idle."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from aiohttp import web

from gamenight.access.control import AccessControl, rate_limit_key
from gamenight.errors import LimitExceeded

IDLE_S = 75.0  # without a whole request; longer than proxies keep a spare connection


class ConnectionGuard(asyncio.Protocol):
    """Stands between a connection and whoever speaks on it: aiohttp, and then perhaps a channel."""

    __slots__ = ("_access", "_address", "_is_proxy", "_speaker", "_timer", "transport")

    def __init__(
        self, http: asyncio.Protocol, access: AccessControl, is_proxy: Callable[[str], bool]
    ) -> None:
        self._speaker = http
        self._access = access
        self._is_proxy = is_proxy
        self._address: str | None = None  # that it is counted against
        self._timer: asyncio.TimerHandle | None = None  # for as long as it speaks HTTP

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        host = (transport.get_extra_info("peername") or [""])[0]
        try:
            if not self._is_proxy(host):
                self.count_against(rate_limit_key(host))
        except LimitExceeded as error:
            head = "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nContent-Type: text/plain"
            self._speaker = asyncio.Protocol()
            self.transport.write(f"{head}\r\n\r\n{error}\n".encode())
            self.transport.close()
        else:
            self._wait()
            self._speaker.connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.count_against(None)
        self._stop_waiting()
        self._speaker.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._speaker.data_received(data)

    def eof_received(self) -> bool | None:
        return self._speaker.eof_received()

    def pause_writing(self) -> None:
        self._speaker.pause_writing()

    def resume_writing(self) -> None:
        self._speaker.resume_writing()

    @contextmanager
    def busy(self) -> Iterator[None]:
        """For one request. A proxy's connection is counted against a client only meanwhile."""
        address = self._address
        if self._timer:
            self._timer.cancel()
        try:
            yield
        finally:
            if self._timer:
                self._wait()
                if address is None:
                    self.count_against(None)

    def hand_over(self, speaker: asyncio.Protocol) -> None:
        """For aiohttp the connection is lost. What it has read beyond the request is passed on."""
        http, self._speaker = cast(web.RequestHandler, self._speaker), speaker
        self._stop_waiting()
        http.set_parser(cast(Any, _Rest(speaker)))
        http.transport = None  # or it would be closed
        http.connection_lost(None)

    def count_against(self, address: str | None) -> None:
        if address is not None:
            self._access.connect(address)
        if self._address is not None:
            self._access.disconnect(self._address)
        self._address = address

    def _wait(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(IDLE_S, self.transport.abort)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


class _Rest:
    """A parser, as aiohttp sees it."""

    def __init__(self, speaker: asyncio.Protocol) -> None:
        self.feed_data = speaker.data_received

    def feed_eof(self) -> None:
        pass


def guard_of(request: web.Request) -> ConnectionGuard:
    line = request.transport.get_protocol() if request.transport else None
    if not isinstance(line, ConnectionGuard):
        raise ConnectionResetError
    return line
