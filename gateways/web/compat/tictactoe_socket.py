"""The websockets that carry the tic-tac-toe protocol."""

from gamenight.client.requester import Requester
from gamenight.errors import LimitExceeded

from ...common.gateway import Gateway
from ..ws.connection import WebSocket
from .tictactoe import Adapter, Peer


class TicTacToeSocket(WebSocket):
    max_message_bytes = 2**16
    takes_pong = False  # a client may not read its socket while its player thinks
    drain_timeout = 60.0  # a move counts even if its connection is cut right behind it

    def __init__(self, gateway: Gateway, requester: Requester, adapter: Adapter) -> None:
        super().__init__(gateway, requester)
        self._adapter = adapter
        self._peer = Peer(self.send, requester)

    def on_message(self, message: bytes) -> None:
        self.pause_dispatch()
        if work := self._adapter.on_message(self._peer, message, self.resume_dispatch):
            self.run_task(work)

    def on_rate_limited(self, why: LimitExceeded) -> None:
        self.send({"type": "error", "message": str(why)})

    def on_close(self) -> None:
        self._adapter.on_close(self._peer)
