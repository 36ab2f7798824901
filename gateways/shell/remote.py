"""A shell for a client on the network, with the password and limits that telnet and SSH share."""

import asyncio
import socket
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import cast

from gamenight.access.control import new_connection_number, rate_limit_key
from gamenight.errors import Forbidden, LimitExceeded

from ..common.gateway import Gateway
from . import pages
from .ansi_terminal import AnsiTerminal
from .shell import Shell

MAX_UNREAD_BYTES = 2**20
MAX_BACKLOG_LINES = 200
BYTES_PER_MESSAGE = 100  # reading is slow, so a packet counts by its size too
LOG_IN_S = 300.0
PASSWORD_TRIES = 3
CLOSING_S = 5.0  # for the client to read the last output

# The kernel gives up on a silent peer after 7 + 2 * 3 s, and on unacknowledged data after 13 s.
# Output that is sent in the silence starts the wait afresh, so the two together must be under 30.
_KEEPALIVE = {
    "TCP_KEEPIDLE": 7,
    "TCP_KEEPALIVE": 7,  # its name on macOS
    "TCP_KEEPINTVL": 3,
    "TCP_KEEPCNT": 2,
    "TCP_USER_TIMEOUT": 13_000,
}

BANNER = "Welcome to gamenight! To return to a game, give its rejoin code as your name."


class RemoteShell(asyncio.Protocol, ABC):
    """One TCP connection and its shell. A subclass speaks the protocol between them."""

    def __init__(self, gateway: Gateway) -> None:
        self.terminal = AnsiTerminal(self.write)
        self._gateway = gateway
        self._access = gateway.access
        self._number = new_connection_number()
        self._tries_left = PASSWORD_TRIES
        self._is_reading = True
        self._is_closing = False
        self._wants_password = bool(gateway.access.password)

    # The protocol's part

    @abstractmethod
    def _start(self) -> None:
        """Begin the protocol, and call `greet` once there is a terminal."""

    @abstractmethod
    def _receive(self, data: bytes) -> None:
        """Handle bytes from the network, and pass what was typed to `read_keys`."""

    @abstractmethod
    def _send(self, text: str) -> None: ...

    @abstractmethod
    def _hang_up(self) -> None:
        """Close, after what has been sent."""

    def _on_password_accepted(self) -> None: ...

    async def _open_shell(self) -> None:
        self.shell.presenter.print(BANNER)

    # The socket

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._address = rate_limit_key((transport.get_extra_info("peername") or [""])[0])
        requester = self._gateway.requester_for(self._address)
        self.shell = Shell(requester, self.terminal, self._gateway.game)
        self.terminal.on_hang_up = self.close
        try:
            self._access.connect(self._address)
        except LimitExceeded as error:
            self._transport.write(f"{error}\r\n".encode())
            self._transport.close()
            return
        self._gateway.clients.add(self)
        self._timer = asyncio.get_running_loop().call_later(LOG_IN_S, self._on_login_timeout)
        self._start()
        _enable_keepalive(transport.get_extra_info("socket"))

    def data_received(self, data: bytes) -> None:
        if self._is_closing and not self._is_reading:
            return  # read and dropped: closing on unread data would reset, and lose our last output
        count = 1 + len(data) / BYTES_PER_MESSAGE
        try:
            self._access.count_messages(self._address, self._number, count)
        except LimitExceeded as error:
            self._is_reading = False
            self.stop(str(error))
        else:
            self._receive(data)
            self._drop_if_not_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        if self in self._gateway.clients:
            self._gateway.clients.remove(self)
            self._access.disconnect(self._address)
            self._is_closing = True
            self._timer.cancel()
            self.shell.end_input()

    # The terminal

    def greet(self) -> None:
        if self._wants_password:
            self.write("This gamenight server is private.\r\nPassword: ")
        else:
            self._start_shell()

    def read_keys(self, keys: bytes) -> None:
        if self._is_closing or not self._is_reading:
            return
        try:
            for line in self.terminal.feed(keys):
                self._access.count_messages(self._address, self._number)
                if self._wants_password:
                    self._try_password(line)
                elif self.shell.backlog >= MAX_BACKLOG_LINES:
                    raise LimitExceeded("That is too many lines at once.")
                else:
                    self.shell.type(line)
        except LimitExceeded as error:
            self.stop(str(error))

    def end_keys(self) -> None:
        """The client has no more to type. A script that has sent its lines still gets answers."""
        self.shell.end_input()
        if self._wants_password:
            self.close()

    def write(self, text: str) -> None:
        if not (self._is_closing or self._transport.is_closing()):
            self._send(text)
            self._drop_if_not_reading()

    def stop_reading(self) -> None:
        self._is_reading = False

    def stop(self, why: str) -> None:
        seat = self.shell.session.seat
        if self._wants_password:
            self.write("\r\n")
        lines = [why, self.shell.presenter.key_reminder, pages.how_to_return(seat) if seat else ""]
        self.terminal.show([line for line in lines if line], [], "")
        self.close()

    def close(self) -> None:
        if not self._is_closing:
            self._is_closing = True
            self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(CLOSING_S, self._transport.abort)
            self._hang_up()

    def _unread_bytes(self) -> int:
        return self._transport.get_write_buffer_size()

    def _drop_if_not_reading(self) -> None:
        if self._unread_bytes() > MAX_UNREAD_BYTES:
            self._transport.abort()

    def _start_shell(self) -> None:
        self.shell.take_keys_from(self.terminal)
        self._task = asyncio.create_task(self.shell.run(self._open_shell))
        self._task.add_done_callback(lambda _: self.close())

    def _try_password(self, line: str) -> None:
        self.terminal.editor.forget()
        try:
            self._access.check_password(self._address, line)
        except Forbidden as error:
            self._tries_left -= 1
            if not self._tries_left:
                raise LimitExceeded(str(error)) from None
            self.write(f"\r\n{error}\r\nPassword: ")
        else:
            self._wants_password = False
            self._on_password_accepted()
            self.write("\r\n")
            self._start_shell()

    def _on_login_timeout(self) -> None:
        if not self.shell.session.name:
            self.stop("That took too long. Connect again when you are ready.")


def _enable_keepalive(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        with suppress(AttributeError, OSError):  # each system has some of them
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
