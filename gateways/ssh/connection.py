"""One SSH client's connection."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import asyncssh

from gamenight.errors import SignedOut

from ..common.gateway import Gateway
from ..shell.remote import RemoteShell

NEW_KEY = "Welcome to gamenight! Give a name, and this SSH key will be known by it from now on."
LINK = "If you play here on another device, get a code there, and type: player link CODE"


class SshConnection(RemoteShell):
    """A shell over SSH. It stands between the socket and asyncssh, so limits count every byte."""

    def __init__(
        self,
        gateway: Gateway,
        options: asyncssh.SSHServerConnectionOptions,
        device_key: Callable[[bytes], str],
    ) -> None:
        """`device_key` gives the secret key of the device that has a public key."""
        super().__init__(gateway)
        self._options = options
        self._device_key = device_key
        self._ssh: asyncssh.SSHServerConnection | None = None
        self._channel: asyncssh.SSHServerChannel[bytes] | None = None

    def start_session(
        self, channel: asyncssh.SSHServerChannel[bytes], public_key: bytes | None, code: str
    ) -> None:
        self._channel = channel
        self.shell.destination = code
        if public_key:
            self.shell.session.own_key = self._device_key(public_key)
            self.shell.session.device_label = "An SSH key"
        self.greet()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._ssh:
            self._ssh.connection_lost(exc)

    def _start(self) -> None:
        self._ssh = asyncssh.SSHServerConnection(asyncio.get_running_loop(), self._options)
        self._ssh.set_extra_info(client=self)
        self._ssh.connection_made(self._transport)

    def _receive(self, data: bytes) -> None:
        assert self._ssh
        self._ssh.data_received(data)

    def _send(self, text: str) -> None:
        if self._channel:
            text = text if self.terminal.can_redraw else text.replace("\r\n", "\n")
            with suppress(BrokenPipeError):
                self._channel.write(text.encode(errors="replace"))

    def _hang_up(self) -> None:
        if self._channel:
            self._channel.exit(0)

    def _unread_bytes(self) -> int:
        waiting = self._channel.get_write_buffer_size() if self._channel else 0
        return super()._unread_bytes() + waiting

    async def _open_shell(self) -> None:
        session = self.shell.session
        if not session.own_key:
            await super()._open_shell()
            return
        try:  # the client has proved its key, so an unknown one is no guess
            session.become(await session.requester.unlimited().signed_in(session.own_key))
        except SignedOut:
            self.shell.presenter.print(f"{NEW_KEY}\n{LINK}")
        else:
            await self.shell.welcome_back()
