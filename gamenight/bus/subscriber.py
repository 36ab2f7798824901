"""The SUB socket. A topic crosses the bus once, however many listen to it in this process."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import zmq

from gamenight.errors import Invalid
from gamenight.protocol import codec
from gamenight.protocol.base import Message
from gamenight.protocol.broker import Beat

from .address import BusAddress
from .async_socket import AsyncSocket, client_socket
from .connector import Connector

QUIET_S = 3.0
LISTENERS_PER_PASS = 8

Listener = Callable[[Message], None]


@dataclass
class _Topic:
    listeners: dict[Listener, None] = field(default_factory=dict)  # an ordered set
    heard_at: float | None = None


class Subscriber:
    """Whatever a listener hears first, be it a beat, proves that its subscription is live."""

    def __init__(self, address: BusAddress, secret: bytes | None = None) -> None:
        self._secret = secret
        self._address = address
        self._topics: dict[bytes, _Topic] = {}
        self._untold: deque[tuple[_Topic, Listener, Message]] = deque()
        self._port: AsyncSocket | None = None
        self._is_closed = False

    def listen(self, name: str, listener: Listener) -> None:
        topic = self._topics.get(name.encode())
        if topic is None:
            topic = self._topics[name.encode()] = _Topic()
            self._tell_broker(name.encode(), zmq.SUBSCRIBE)
        topic.listeners[listener] = None
        if topic.heard_at is not None:
            listener(Beat())

    def stop_listening(self, name: str, listener: Listener) -> None:
        topic = self._topics.get(name.encode())
        if topic and listener in topic.listeners:
            del topic.listeners[listener]
            if not topic.listeners:
                del self._topics[name.encode()]
                self._tell_broker(name.encode(), zmq.UNSUBSCRIBE)

    def mark_all_stale(self) -> None:
        """The broker may be a new one."""
        for topic in self._topics.values():
            topic.heard_at = None
        self.repeat_quiet(time.monotonic())

    def repeat_quiet(self, now: float) -> None:
        """Subscribe again where nothing is heard. The beat that answers exposes a lost update."""
        for name, topic in self._topics.items():
            if topic.heard_at is None or now - topic.heard_at >= QUIET_S:
                # The socket counts subscriptions, and passes on only the last unsubscription.
                self._tell_broker(name, zmq.SUBSCRIBE, zmq.UNSUBSCRIBE)

    def close(self) -> None:
        self._is_closed = True
        self._untold.clear()
        if self._port:
            self._connector.close()
            self._port.close()

    def _tell_broker(self, name: bytes, *options: int) -> None:
        if self._is_closed:
            return
        if self._port is None:
            socket = client_socket(zmq.SUB, self._address, self._secret)
            self._port = AsyncSocket(socket, self._read)
            self._connector = Connector(self._port, self._address.events)
        for option in options:
            self._port.socket.set(option, name)
        self._port.drain_soon()

    def _read(self) -> None:
        assert self._port
        name, frame = self._port.socket.recv_multipart()
        topic = self._topics.get(name)
        if topic is None:
            return
        topic.heard_at = time.monotonic()
        while self._untold:  # the frame before, so that nothing piles up here
            self._tell_next()
        for _, _, body in codec.decode_frame(frame):
            with suppress(Invalid):  # from a newer server
                message = codec.decode(body)
                self._untold += [(topic, listener, message) for listener in topic.listeners]
        self._tell_some()

    def _tell_some(self) -> None:
        """A crowd is told a few at a time, so that players' moves pass in between."""
        if len(self._untold) > LISTENERS_PER_PASS:
            asyncio.get_running_loop().call_soon(self._tell_some)
        for _ in range(min(len(self._untold), LISTENERS_PER_PASS)):
            self._tell_next()

    def _tell_next(self) -> None:
        topic, listener, message = self._untold.popleft()
        if listener in topic.listeners:
            listener(message)
