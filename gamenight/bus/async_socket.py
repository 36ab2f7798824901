"""A plain ZeroMQ socket on the asyncio loop."""

import asyncio
from collections.abc import Callable

import zmq

from .address import BusAddress

Socket = zmq.Socket[bytes]

MESSAGES_PER_PASS = 256
DEAD_LINK_MS = 10_000
CONNECT_MS = 3000
REFUSED, LOCKED_OUT = 400, 500  # the only failures that a handshake can report

# Plain ints: pyzmq's flag enums are slow enough to show in a profile.
EVENTS, POLLIN, POLLOUT = int(zmq.EVENTS), int(zmq.POLLIN), int(zmq.POLLOUT)
DONTWAIT, MORE = int(zmq.DONTWAIT), int(zmq.DONTWAIT | zmq.SNDMORE)


def new_socket(kind: int, address: BusAddress | None = None) -> Socket:
    socket: Socket = zmq.Context.instance().socket(kind)
    socket.linger = 0
    # TCP's own retries come ever more rarely, and would be slow to find that a cut has healed.
    socket.tcp_maxrt, socket.connect_timeout = DEAD_LINK_MS, CONNECT_MS
    socket.ipv6 = address is not None and ":" in address.host
    return socket


class AsyncSocket:
    """A socket that calls `read` for each message that waits, and `after` once it is drained.

    The socket's descriptor is edge-triggered, and any other use of the socket can swallow its
    wake-up: call `drain_soon` after one.
    """

    def __init__(
        self,
        socket: Socket,
        read: Callable[[], None],
        after: Callable[[], None] = lambda: None,
    ) -> None:
        self.socket = socket
        self.events = 0
        self.is_closed = False  # cheaper to read than the socket's own
        self._read = read
        self._after = after
        self._loop = asyncio.get_running_loop()
        self._scheduled = False
        self._loop.add_reader(socket.fileno(), self.drain)
        self.drain_soon()

    def drain_soon(self) -> None:
        if not self._scheduled:
            self._scheduled = True
            self._loop.call_soon(self.drain)

    def drain(self) -> None:
        self._scheduled = False
        for _ in range(MESSAGES_PER_PASS):
            if self.is_closed:
                return
            self.events = self.socket.get(EVENTS)  # type: ignore[assignment]
            if not self.events & POLLIN:
                break
            try:
                self._read()
            except BaseException:
                self.drain_soon()
                raise
        else:
            self.drain_soon()
        self._after()

    def close(self, linger_ms: int = 0) -> None:
        if not self.is_closed:
            self.is_closed = True
            self._loop.remove_reader(self.socket.fileno())
            self.socket.close(linger_ms)
