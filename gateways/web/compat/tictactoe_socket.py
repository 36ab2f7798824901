"""The websockets that carry the tic-tac-toe protocol."""

from gamenight.errors import TooMuch

from ..ws.connection import Channel
from .tictactoe import Adapter, Peer


class Socket(Channel):
    max_message_bytes = 2**16
    takes_pong = False  # a client may not read its socket while its player thinks
    parting_s = 60.0  # a move counts even if its connection is cut right behind it

    def __init__(self, everyone: set[Channel], adapter: Adapter) -> None:
        super().__init__(everyone)
        self._adapter = adapter
        self._peer = Peer(self.send)

    def hear(self, message: bytes) -> None:
        self.hold()
        if work := self._adapter.hear(self._peer, message, self.go_on):
            self.work_on(work)

    def refuse(self, why: TooMuch) -> None:
        self.send({"type": "error", "message": str(why)})

    def hang_up(self) -> None:
        self._adapter.hang_up(self._peer)
