"""One telnet client, as a terminal for the shell."""

import asyncio
import socket
from contextlib import suppress
from dataclasses import replace
from typing import cast

import wcwidth

from gamenight.access.control import new_connection_number, rate_limit_key
from gamenight.errors import Forbidden, LimitExceeded
from gamenight.rules.text import Screen

from ..common.gateway import Gateway
from ..shell import pages
from ..shell.line_editor import LineEditor
from ..shell.shell import Shell
from .negotiation import Negotiation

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


class TelnetConnection(asyncio.Protocol):
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._access = gateway.access
        self._number = new_connection_number()
        self._tries_left = PASSWORD_TRIES
        self._is_reading = True
        self.screen = Screen()
        self.height = 24
        self._status: list[str] = []
        self._prompt = ""  # that the cursor is behind, if any
        self._is_fresh = False  # whether the cursor is at the start of an empty row

    @property
    def can_redraw(self) -> bool:
        return self._telnet.we_echo

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._address = rate_limit_key((transport.get_extra_info("peername") or [""])[0])
        self._shell = Shell(self._gateway.requester_for(self._address), self, self._gateway.game)
        self._editor = LineEditor(self._shell.completions)
        try:
            self._access.connect(self._address)
        except LimitExceeded as error:
            self._write(f"{error}\r\n")
            self._transport.close()
            return
        self._gateway.clients.add(self)
        self._timer = asyncio.get_running_loop().call_later(LOG_IN_S, self._on_login_timeout)
        _enable_keepalive(transport.get_extra_info("socket"))
        self._telnet = Negotiation(self._transport, self._restyle, self._resize, self._editor.clear)
        # On `nc`, the banner overwrites the bytes of the negotiation.
        self._write("\r")
        if self._access.password:
            self._telnet.is_secret = True
            self._write("This gamenight server is private.\r\nPassword: ")
        else:
            self._start_shell()

    def data_received(self, data: bytes) -> None:
        if not self._is_reading:
            return  # read and dropped: closing on unread data would reset, and lose our last output
        count = 1 + len(data) / BYTES_PER_MESSAGE
        try:
            self._access.count_messages(self._address, self._number, count)
            self._read(data)
        except LimitExceeded as error:
            self.stop(str(error))

    def _start_shell(self) -> None:
        self._is_fresh = True
        self._shell.presenter.print(BANNER)
        self._task = asyncio.create_task(self._shell.run())
        self._task.add_done_callback(lambda _: self._close())

    def _try_password(self, line: str) -> None:
        self._editor.forget()
        try:
            self._access.check_password(self._address, line)
        except Forbidden as error:
            self._tries_left -= 1
            if not self._tries_left:
                raise LimitExceeded(str(error)) from None
            self._write(f"\r\n{error}\r\nPassword: ")
        else:
            self._telnet.end_secret()
            self._write("\r\n")
            self._start_shell()

    def _on_login_timeout(self) -> None:
        if not self._shell.session.name:
            self.stop("That took too long. Connect again when you are ready.")

    def _close(self) -> None:
        if not self._transport.is_closing():
            self._transport.close()
            self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(CLOSING_S, self._transport.abort)

    def _read(self, data: bytes) -> None:
        typed = self._telnet.feed(data)
        for line in self._editor.feed(typed):
            self._access.count_messages(self._address, self._number)
            if self._telnet.is_secret:
                self._try_password(line)
                continue
            if self._shell.backlog >= MAX_BACKLOG_LINES:
                raise LimitExceeded("That is too many lines at once.")
            if self.can_redraw:
                self._write(f"{self._erase()}{self._prompt or '> '}{line}\r\n")
                self._status = []
            self._is_fresh = True
            self._shell.type(line)
        if self._telnet.is_secret:
            if not typed:
                self._telnet.go_ahead()
        elif typed and self.can_redraw and not self._is_fresh:
            self._write("\r" + self._input_row())

    def eof_received(self) -> bool:
        self._shell.end_input()
        # A script that has sent all its lines still reads the answers.
        return not self._telnet.is_secret

    def connection_lost(self, exc: Exception | None) -> None:
        if self in self._gateway.clients:
            self._gateway.clients.remove(self)
            self._access.disconnect(self._address)
            self._timer.cancel()
            self._shell.end_input()

    def stop_reading(self) -> None:
        self._is_reading = False

    def stop(self, why: str) -> None:
        seat = self._shell.session.seat
        self.show([why, pages.how_to_return(seat)] if seat else [why], [], "")
        self._close()

    def show(self, lines: list[str], status: list[str], prompt: str) -> None:
        if self.can_redraw:
            lead = self._erase()
        elif self._is_fresh:
            lead = ""
        elif lines or (status, prompt) != (self._status, self._prompt):
            lead = "\r\n"
        else:
            return
        self._status, self._prompt, self._is_fresh = status, prompt, not prompt
        text = "".join(f"{line}\r\n" for line in lines + status)
        self._write(lead + text + (self._input_row() if self.can_redraw and prompt else prompt))
        if prompt and not self._transport.is_closing():
            self._telnet.go_ahead()

    def bell(self) -> None:
        if self.can_redraw:
            self._write("\a")

    def _erase(self) -> str:
        """The escape codes that take the status and the half-typed line off the screen."""
        if self._is_fresh:
            return ""
        self._is_fresh = True
        return "\r\x1b[K" + "\x1b[A\x1b[K" * len(self._status)

    def _input_row(self) -> str:
        before, after = self._editor.visible(self.screen.width - len(self._prompt) - 1)
        back = f"\x1b[{wcwidth.width(after)}D" if after else ""
        return f"{self._prompt}{before}{after}\x1b[K{back}"

    def _write(self, text: str) -> None:
        if not self._transport.is_closing():
            self._transport.write(text.encode(errors="replace"))  # UTF-8 has no byte 255 to escape
            if self._transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
                self._transport.abort()

    def _restyle(self, colour: bool, unicode: bool) -> None:
        self.screen = replace(self.screen, colour=colour, unicode=unicode)

    def _resize(self, columns: int, rows: int) -> None:
        self.screen = replace(self.screen, width=max(30, min(columns or 80, 80)))
        self.height = rows or 24


def _enable_keepalive(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        with suppress(AttributeError, OSError):  # each system has some of them
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
