"""Finds out what a client is, without making anyone wait.

Only the terminal type is asked for at first. What does not answer, as `nc`, stays in plain lines.
"""

import asyncio
import logging
import re
from collections.abc import Callable

from telnetlib3.stream_writer import TelnetWriter
from telnetlib3.telopt import BINARY, DO, ECHO, IAC, IP, NAWS, SGA, TTYPE, WILL, WONT

from ..shell.ansi_terminal import NO_TERMINAL

logging.getLogger("telnetlib3").setLevel(logging.CRITICAL)  # clients' mistakes are not ours

_ALL = {bytes([option]) for option in range(256)}
_WONT = _ALL - {BINARY, ECHO, SGA}
_DONT = _ALL - {BINARY, SGA, NAWS, TTYPE}

# These edit lines themselves, and take a server that echoes to be asking for a password.
_MUD_CLIENT = re.compile(r"mud|mush|tintin|tinyfugue|blowtorch|beip|potato|atlantis")


class Negotiation:
    """Negotiates one connection's telnet options: terminal type, window size and echo."""

    def __init__(
        self,
        transport: asyncio.Transport,
        on_terminal: Callable[[str], None],
        on_size: Callable[[int, int], None],
        on_interrupt: Callable[[], None],
    ) -> None:
        """`on_terminal` is told the type of a client that has one."""
        self._on_terminal = on_terminal
        self.is_secret = False  # what is being typed
        self._is_only_hiding = False  # for a client that otherwise echoes for itself
        self._telnet = telnet = TelnetWriter(transport, None, server=True)
        telnet.always_wont, telnet.always_dont = _WONT, _DONT
        telnet.slc_simulated = False  # the line editor reads control keys
        telnet.set_ext_callback(TTYPE, self._identify)
        telnet.set_ext_callback(NAWS, lambda rows, columns: on_size(columns, rows))
        telnet.set_iac_callback(IP, lambda _: on_interrupt())
        telnet.iac(DO, TTYPE)

    @property
    def we_echo(self) -> bool:
        return not self._is_only_hiding and bool(self._telnet.local_option.enabled(ECHO))

    def end_secret(self) -> None:
        self.is_secret = False
        if self._is_only_hiding:
            self._telnet.iac(WONT, ECHO)

    def feed(self, data: bytes) -> bytes:
        """Answers the commands in what was received, and returns the rest."""
        if IAC not in data and not self._telnet.is_oob:
            return data
        typed = bytearray()
        for value in data:
            try:
                if self._telnet.feed_byte(bytes([value])):
                    typed.append(value)
            except Exception:  # the library raises all sorts for a malformed command
                continue
        return bytes(typed)

    def go_ahead(self) -> None:
        """Send Go Ahead, which MUD clients need to show a prompt. To `nc` it would be garbage."""
        if TTYPE in self._telnet.remote_option:
            self._telnet.send_ga()

    def _identify(self, terminal_type: str) -> None:
        kind = terminal_type.lower()
        if self.is_secret and (NO_TERMINAL.search(kind) or _MUD_CLIENT.search(kind)):
            self._is_only_hiding = True
            self._telnet.iac(WILL, ECHO)
        if NO_TERMINAL.search(kind):
            return
        self._on_terminal(kind)
        self._telnet.iac(DO, NAWS)
        if not _MUD_CLIENT.search(kind):
            for verb, option in ((WILL, SGA), (WILL, ECHO), (WILL, BINARY), (DO, BINARY)):
                self._telnet.iac(verb, option)
