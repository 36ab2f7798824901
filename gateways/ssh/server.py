"""What an SSH client may do: show a key or none, and open one session with the game in it.

asyncssh refuses all that is not allowed here, which includes subsystems and every kind of tunnel.
"""

import re
from collections.abc import Mapping
from typing import Protocol

import asyncssh

from gamenight.core.codes import read_code
from gamenight.errors import Invalid

from ..shell.ansi_terminal import NO_TERMINAL, AnsiTerminal
from ..shell.room_pages import code_in
from .host_key import host_key

GUEST = "guest"  # the user name of someone who wants their keys left out of it
LINES = "lines"  # asks for no fixed screen
ONLY_GAMES = (
    "This server has games, and no shell, commands or files. "
    "After its name, give nothing, or the code of a room or a table."
)


class Client(Protocol):
    """The shell's side of a connection."""

    terminal: AnsiTerminal

    def start_session(
        self, channel: asyncssh.SSHServerChannel[bytes], public_key: bytes | None, code: str
    ) -> None: ...

    def read_keys(self, keys: bytes) -> None: ...

    def end_keys(self) -> None: ...

    def close(self) -> None: ...


def server_options(host_seed: bytes) -> asyncssh.SSHServerConnectionOptions:
    return asyncssh.SSHServerConnectionOptions(
        server_factory=Server,
        server_host_keys=[host_key(host_seed)],
        server_version="gamenight",
        encoding=None,
        line_editor=False,
        agent_forwarding=False,
        x11_forwarding=False,
        gss_host=None,
        # The others can cost the gateway a hundred times as much, at a stranger's request.
        kex_algs="mlkem*,curve*,ecdh-sha2-nistp*",
        compression_algs=None,
        # Its limit is for all addresses together, so one could lock out the rest.
        max_startups=None,
    )


class Server(asyncssh.SSHServer):
    """Lets anyone in, and notes the key that they have proved to be theirs."""

    def __init__(self) -> None:
        self._offered: bytes | None = None
        self._proved: bytes | None = None
        self._has_had_session = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._client: Client = conn.get_extra_info("client")

    def begin_auth(self, username: str) -> bool:
        self._offered = None
        return username != GUEST

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        # A client may offer anyone's key, and not sign. So every other way in forgets the offer.
        self._offered = key.public_data
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Let in a client that has no key, without a question."""
        self._offered = None
        return True

    def auth_completed(self) -> None:
        self._proved = self._offered

    def session_requested(self) -> "Session | bool":
        if self._has_had_session:
            return False
        self._has_had_session = True
        return Session(self._client, self._proved)


class Session(asyncssh.SSHServerSession[bytes]):
    """Passes a channel's keys and window size to the shell."""

    def __init__(self, client: Client, public_key: bytes | None) -> None:
        self._client = client
        self._public_key = public_key
        self._has_started = False

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        if NO_TERMINAL.search(term_type.lower()):
            return False  # so that the client does its own echoing
        self._client.terminal.identify(term_type)
        self._client.terminal.resize(*term_size[:2])
        self._client.terminal.can_redraw = True
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._client.terminal.resize(width, height)

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True  # nothing is run: it is a code, or else is refused in words

    def session_started(self) -> None:
        words = (self._channel.get_command() or "").split()
        self._client.terminal.wants_lines = LINES in words
        try:
            code = _destination(" ".join(word for word in words if word != LINES))
        except Invalid:
            ending = "\r\n" if self._client.terminal.can_redraw else "\n"
            self._channel.write_stderr(f"{ONLY_GAMES}{ending}".encode())
            self._channel.exit(1)
            self._client.close()
        else:
            self._has_started = True
            self._client.start_session(self._channel, self._public_key, code)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        if self._has_started:
            self._client.read_keys(data)

    def eof_received(self) -> bool:
        self._client.end_keys()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._client.end_keys()
        self._client.close()


def _destination(command: str) -> str:
    """The code that a command consists of, alone or at the end of a link. Raises `Invalid`."""
    if not re.fullmatch(r"(https?://\S+|[\w-]*)", command):
        raise Invalid(ONLY_GAMES)
    return command and read_code(code_in(command))
