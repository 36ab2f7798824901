"""The transport over ZeroMQ: TCP with CURVE, or within one `serve` its Unix sockets."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import zmq
from zmq.utils.monitor import parse_monitor_message

from gamenight.access.control import NEEDS_PASSWORD, WRONG_PASSWORD
from gamenight.errors import Forbidden, GamenightError, LimitExceeded

from .address import BusAddress
from .async_socket import (
    DONTWAIT,
    LOCKED_OUT,
    POLLOUT,
    AsyncSocket,
    Socket,
    new_monitor,
    new_socket,
)
from .failover import FailoverRequests, FailoverTopics
from .keys import public_key
from .socket_folder import EVENTS, REQUESTS
from .transport import RequestChannel, TopicChannel

RECONNECT_S = 2.0
LINGER_MS = 200  # for a closing socket's last frames


@dataclass
class ZmqTransport:
    address: BusAddress
    secret: bytes | None = field(repr=False)  # on a server without a password, a client needs none
    is_service: bool = True

    def open_requests(
        self,
        on_frame: Callable[[bytes], None],
        on_state: Callable[[bool], None],
        on_refusal: Callable[[GamenightError], None],
    ) -> RequestChannel:
        if self.address.partners:
            return FailoverRequests(self._to_each_broker(), on_frame, on_state, on_refusal)
        socket = self._socket(zmq.DEALER)
        socket.immediate = True  # so that sending fails, and shows it, while there is no broker
        reader: AsyncSocket = AsyncSocket(
            socket,
            lambda: on_frame(socket.recv()),
            lambda: on_state(bool(reader.events & POLLOUT)),
        )
        endpoint = self.address.ipc(REQUESTS) or self.address.requests
        return _Channel(reader, endpoint, lambda code: on_refusal(self._error(code)))

    def open_topics(self, on_frame: Callable[[bytes, bytes], None]) -> TopicChannel:
        if self.address.partners:
            return FailoverTopics(self._to_each_broker(), on_frame)
        socket = self._socket(zmq.SUB)
        reader = AsyncSocket(socket, lambda: on_frame(*socket.recv_multipart()))
        endpoint = self.address.ipc(EVENTS) or self.address.events
        return _Channel(reader, endpoint, lambda _: None)

    def _to_each_broker(self) -> list["ZmqTransport"]:
        return [replace(self, address=each) for each in self.address.brokers]

    def _socket(self, kind: int) -> Socket:
        socket = new_socket(kind, self.address)
        if not self.address.socket_folder:
            socket.curve_secretkey = secret = self.secret or secrets.token_bytes(32)
            socket.curve_publickey = public_key(secret)
            socket.curve_serverkey = self.address.key
        return socket

    def _error(self, status: int) -> GamenightError:
        if status == LOCKED_OUT:
            return LimitExceeded(
                "Too many wrong passwords have come from your address. Try again in a minute."
            )
        how = "Give it with --password or GAMENIGHT_PASSWORD."
        return Forbidden(WRONG_PASSWORD if self.secret else f"{NEEDS_PASSWORD} {how}")


class _Channel:
    """A connected socket. ZeroMQ reconnects after any failure but a refused key, so we do then."""

    def __init__(
        self, reader: AsyncSocket, endpoint: str, on_refusal: Callable[[int], None]
    ) -> None:
        self._reader = reader
        self._socket = reader.socket
        self._endpoint = endpoint
        self._on_refusal = on_refusal
        self._timer: asyncio.TimerHandle | None = None
        try:
            monitor = new_monitor(self._socket, zmq.EVENT_HANDSHAKE_FAILED_AUTH)
        except LimitExceeded:
            reader.close()
            raise
        self._monitor = AsyncSocket(monitor, self._read_refusal)
        self._socket.connect(endpoint)

    def send(self, frames: list[bytes]) -> bool:
        if self._reader.is_closed:
            return False
        self._reader.drain_soon()
        try:
            for frame in frames:
                self._socket.send(frame, DONTWAIT)
        except zmq.Again:
            return False
        return True

    def subscribe(self, topic: bytes) -> None:
        self._socket.set(zmq.SUBSCRIBE, topic)
        self._reader.drain_soon()

    def unsubscribe(self, topic: bytes) -> None:
        self._socket.set(zmq.UNSUBSCRIBE, topic)
        self._reader.drain_soon()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._reader.is_closed:
            self._socket.disable_monitor()
            self._monitor.close()
            self._reader.close(LINGER_MS if self._socket.type == zmq.DEALER else 0)

    def _read_refusal(self) -> None:
        self._on_refusal(parse_monitor_message(self._monitor.socket.recv_multipart())["value"])
        loop = asyncio.get_running_loop()
        self._timer = self._timer or loop.call_later(RECONNECT_S, self._reconnect)

    def _reconnect(self) -> None:
        self._timer = None
        with suppress(zmq.ZMQError):
            self._socket.disconnect(self._endpoint)
        self._socket.connect(self._endpoint)
        self._reader.drain_soon()
