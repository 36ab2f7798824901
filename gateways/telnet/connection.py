"""One telnet client's connection."""

from ..shell.remote import RemoteShell
from .negotiation import Negotiation


class TelnetConnection(RemoteShell):
    """A shell over telnet, or over bare TCP."""

    def eof_received(self) -> bool:
        self.end_keys()
        return True

    def _start(self) -> None:
        terminal = self.terminal
        self._telnet = Negotiation(
            self._transport, terminal.identify, terminal.resize, terminal.editor.clear
        )
        self._telnet.is_secret = self._wants_password
        terminal.on_prompt = self._go_ahead
        self.write("\r")  # on `nc`, the banner overwrites the bytes of the negotiation
        self.greet()

    def _receive(self, data: bytes) -> None:
        keys = self._telnet.feed(data)
        self.terminal.can_redraw = self._telnet.we_echo
        self.read_keys(keys)
        if self._wants_password and not keys:
            self._go_ahead()

    def _send(self, text: str) -> None:
        self._transport.write(text.encode(errors="replace"))  # UTF-8 has no byte 255 to escape

    def _hang_up(self) -> None:
        self._transport.close()

    def _on_password_accepted(self) -> None:
        self._telnet.end_secret()

    def _go_ahead(self) -> None:
        if not self._transport.is_closing():
            self._telnet.go_ahead()
