"""A plain ZeroMQ socket on the asyncio loop."""

import asyncio
import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import zmq

from gamenight.core.codes import new_id
from gamenight.errors import LimitExceeded

from .address import BusAddress
from .socket_limit import WINDOWS_SELECT_LIMIT, socket_limit

Socket = zmq.Socket[bytes]

MESSAGES_PER_PASS = 256
DEAD_LINK_MS = 10_000
CONNECT_MS = 3000
REFUSED, LOCKED_OUT = 400, 500  # the only failures that a handshake can report
# ZeroMQ's default is 1,023. A connection takes 3, of which the event loop watches 2.
MAX_SOCKETS = (WINDOWS_SELECT_LIMIT - 32) * 3 // 2 if sys.platform == "win32" else 2**15
FEW_SOCKETS = 256
SPARE_FILES = 16  # ZeroMQ opens TCP connections later, and says nothing if it has no file for one

# Plain ints: pyzmq's flag enums are slow enough to show in a profile.
EVENTS, POLLIN, POLLOUT = int(zmq.EVENTS), int(zmq.POLLIN), int(zmq.POLLOUT)
DONTWAIT, MORE = int(zmq.DONTWAIT), int(zmq.DONTWAIT | zmq.SNDMORE)


def new_socket(kind: int, address: BusAddress | None = None) -> Socket:
    """Make a socket. Raises `LimitExceeded` if the process has run out of sockets or files."""
    with _explaining_limits():
        socket: Socket = _context(os.getpid()).socket(kind)
    # A new file gets the lowest free number, except on Windows.
    if sys.platform != "win32" and socket.fileno() >= socket_limit() - SPARE_FILES:
        socket.close()
        raise _out_of_sockets()
    socket.linger = 0
    # TCP's own retries come ever more rarely, and would be slow to find that a cut has healed.
    socket.tcp_maxrt, socket.connect_timeout = DEAD_LINK_MS, CONNECT_MS
    socket.ipv6 = address is not None and ":" in address.host
    return socket


def new_monitor(socket: Socket, events: int) -> Socket:
    """Make a socket that reports another's events. Raises as `new_socket` does."""
    with _explaining_limits():
        monitor: Socket = socket.get_monitor_socket(events, f"inproc://{new_id()}")
    return monitor


def expect_few_sockets() -> None:
    """Call this before the first socket, to save the 400 KB that ZeroMQ sets aside for many."""
    _context(os.getpid()).set(zmq.MAX_SOCKETS, FEW_SOCKETS)


@cache
def _context(_pid: int) -> zmq.Context[Socket]:
    """A process's context. pyzmq's shared one may be in use, and then its limit is fixed."""
    context: zmq.Context[Socket] = zmq.Context()
    context.set(zmq.MAX_SOCKETS, min(MAX_SOCKETS, int(context.get(zmq.SOCKET_LIMIT))))
    return context


@contextmanager
def _explaining_limits() -> Iterator[None]:
    try:
        yield
    except zmq.ZMQError as error:
        if error.errno in (errno.EMFILE, errno.ENFILE):  # also at the context's own limit
            raise _out_of_sockets() from None
        raise


def _out_of_sockets() -> LimitExceeded:
    files = "" if sys.platform == "win32" else ", or allow more open files with `ulimit -n`"
    return LimitExceeded(
        f"This process can open no more sockets. Use fewer clients or more processes{files}."
    )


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
