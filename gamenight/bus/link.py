"""A peer's connection to the broker: beats, batching, and noticing when messages were lost."""

import asyncio
import os
import platform
import time
from collections.abc import Callable

import zmq
from msgspec.structs import replace

from gamenight.core import metrics
from gamenight.core.heartbeat import BEAT_S, until_next_beat
from gamenight.errors import GamenightError, Invalid, error_for
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Error, Message
from gamenight.protocol.broker import Bye, Hello, Welcome

from .address import BusAddress
from .async_socket import DONTWAIT, POLLOUT, AsyncSocket, client_socket
from .connector import Connector

SILENCE_S = 2.5 * BEAT_S
LAPSE_S = 4 * BEAT_S  # of silence, after which the broker may have given our work to others


class Link:
    """Delivers in order, and loses nothing without calling `on_welcome` afterwards."""

    def __init__(
        self,
        address: BusAddress,
        on_message: Callable[[str, int, Message], None],
        on_welcome: Callable[[Welcome], None],
        role: str = "client",
        secret: bytes | None = None,
    ) -> None:
        self.welcome: Welcome | None = None
        self.refusal: GamenightError | None = None  # the broker's answer to our hello
        self.auth_failure: int | None = None  # its answer to our key
        self._on_message = on_message
        self._on_welcome = on_welcome
        self._role = role
        self._session = 0
        self._connected = False
        self._heard_at = 0.0
        self._outbox: list[codec.Item] = []
        self._loop = asyncio.get_running_loop()

        socket = client_socket(zmq.DEALER, address, secret)
        socket.immediate = True  # so that sending fails, and shows it, while there is no broker
        self._port = AsyncSocket(socket, self._read, self._check_connection)
        self._connector = Connector(self._port, address.requests, self._on_turned_away)
        self._timer = self._loop.call_later(until_next_beat(), self._beat)

    @property
    def is_up(self) -> bool:
        return self.welcome is not None and time.monotonic() - self._heard_at < SILENCE_S

    def send(self, address: str, message: Message, ref: int = 0) -> None:
        self.send_items([(address, ref, codec.encode(message))])

    def send_items(self, items: list[codec.Item]) -> None:
        """All that one pass of the loop sends goes in one frame."""
        if items and not self._outbox:
            self._loop.call_soon(self.flush)
        self._outbox += items

    def flush(self) -> None:
        items, self._outbox = self._outbox, []
        if not items or self._port.is_closed:
            return
        try:
            for frame in codec.frames(items):
                self._port.socket.send(frame, DONTWAIT)
        except zmq.Again:
            self._lose_connection()
        self._port.drain_soon()

    def check_silence(self) -> None:
        """After a freeze or a cut, be without a welcome until all that is stale has been read."""
        if self.welcome and time.monotonic() - self._heard_at > LAPSE_S:
            self.reset_session()

    def reset_session(self) -> None:
        self._lose_connection()
        self._port.drain_soon()

    def close(self) -> None:
        self._timer.cancel()
        self.send(addresses.BROKER, Bye())
        self.flush()
        self._connector.close()
        self._port.close(linger_ms=200)

    def _on_turned_away(self, status: int) -> None:
        self.auth_failure = status

    def _beat(self) -> None:
        self._timer = self._loop.call_later(until_next_beat(), self._beat)
        self._say_hello()

    def _say_hello(self) -> None:
        about = () if self._role == "client" else (self._role, os.getpid(), platform.node())
        readings = metrics.read() if about else {}
        hello = Hello(codec.VERSION, self._session, *about)
        self.send(addresses.BROKER, replace(hello, meters=readings))

    def _check_connection(self) -> None:
        if not self._port.events & POLLOUT:
            self._lose_connection()
        elif not self._connected:
            self._connected = True
            self._say_hello()

    def _lose_connection(self) -> None:
        if self._connected:
            self._connected = False
            self._session += 1
            self.welcome = None

    def _read(self) -> None:
        if self._role in ("engine", addresses.LOBBY):
            self.check_silence()
        self._heard_at = time.monotonic()
        for sender, ref, body in codec.decode_frame(self._port.socket.recv()):
            try:
                message = codec.decode(body)
            except Invalid as error:
                if ref and self._role != "client":
                    self.send_items([(sender.split()[0], ref, codec.encode_error(error))])
                continue
            if sender != addresses.BROKER or ref:
                self._on_message(sender, ref, message)
            elif isinstance(message, Welcome):
                if message != self.welcome and message.session == self._session:
                    self.welcome = message
                    self._on_welcome(message)
            elif isinstance(message, Error):
                self.refusal = error_for(message.code, message.message)
            else:
                self._on_message(sender, ref, message)
