"""Limits that aiohttp lacks: connections per address, and idle time."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, cast

from aiohttp import web

from gamenight.access.control import AccessControl, rate_limit_key
from gamenight.errors import LimitExceeded

IDLE_S = 75.0  # without a whole request; longer than proxies keep a spare connection


class ConnectionGuard(asyncio.Protocol):
    """Wraps the protocol of a connection: aiohttp's, and after an upgrade a websocket."""

    __slots__ = ("_access", "_address", "_is_proxy", "_protocol", "_timer", "transport")

    def __init__(
        self, http: asyncio.Protocol, access: AccessControl, is_proxy: Callable[[str], bool]
    ) -> None:
        self._protocol = http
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
            self._protocol = asyncio.Protocol()
            self.transport.write(f"{head}\r\n\r\n{error}\n".encode())
            self.transport.close()
        else:
            self._start_idle_timer()
            self._protocol.connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.count_against(None)
        self._stop_idle_timer()
        self._protocol.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._protocol.data_received(data)

    def eof_received(self) -> bool | None:
        return self._protocol.eof_received()

    def pause_writing(self) -> None:
        self._protocol.pause_writing()

    def resume_writing(self) -> None:
        self._protocol.resume_writing()

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Mark one request. A proxy's connection counts against a client only during it."""
        address = self._address
        if self._timer:
            self._timer.cancel()
        try:
            yield
        finally:
            if self._timer:
                self._start_idle_timer()
                if address is None:
                    self.count_against(None)

    def hand_over(self, protocol: asyncio.Protocol) -> None:
        """Take the connection from aiohttp, along with what it has read beyond the request."""
        http, self._protocol = cast(web.RequestHandler, self._protocol), protocol
        self._stop_idle_timer()
        # aiohttp passes its unread bytes to whatever is set as its parser.
        parser: Any = SimpleNamespace(feed_data=protocol.data_received, feed_eof=lambda: None)
        http.set_parser(parser)
        http.transport = None  # or it would be closed
        http.connection_lost(None)

    def count_against(self, address: str | None) -> None:
        if address is not None:
            self._access.connect(address)
        if self._address is not None:
            self._access.disconnect(self._address)
        self._address = address

    def _start_idle_timer(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(IDLE_S, self.transport.abort)

    def _stop_idle_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


def guard_of(request: web.Request) -> ConnectionGuard:
    guard = request.transport.get_protocol() if request.transport else None
    if not isinstance(guard, ConnectionGuard):
        raise ConnectionResetError
    return guard
