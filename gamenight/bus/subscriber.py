"""The SUB socket. A topic crosses the bus once, however many listen to it in this process."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import zmq

from .. import wire
from ..errors import Invalid
from ..wire.base import Message
from ..wire.broker import Beat
from .address import BusAddress
from .dialer import Dialer
from .port import Port, client_socket

QUIET_S = 3.0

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
        self._port: Port | None = None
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

    def doubt_all(self) -> None:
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
        if self._port:
            self._dialer.close()
            self._port.close()

    def _tell_broker(self, name: bytes, *options: int) -> None:
        if self._is_closed:
            return
        if self._port is None:
            socket = client_socket(zmq.SUB, self._address, self._secret)
            self._port = Port(socket, self._read)
            self._dialer = Dialer(self._port, self._address.events)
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
        for _, _, body in wire.decode_frame(frame):
            try:
                message = wire.decode(body)
            except Invalid:
                continue  # from a newer server
            for listener in list(topic.listeners):
                listener(message)
