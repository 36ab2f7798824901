"""A peer's session with the broker: heartbeats, batching, and the detection of lost messages."""

import asyncio
import os
import platform
import time
from collections.abc import Callable

from gamenight.core import metrics
from gamenight.core.heartbeat import BEAT_S, until_next_beat
from gamenight.errors import GamenightError, Invalid, error_for
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Error, Message
from gamenight.protocol.broker import Bye, Hello, Welcome

from .transport import Transport

SILENCE_S = 2.5 * BEAT_S
LAPSE_S = 4 * BEAT_S  # of silence, after which the broker may have given our work to others


class Link:
    """Sends and receives messages in order. After any may have been lost, it calls `on_welcome`."""

    def __init__(
        self,
        transport: Transport,
        on_message: Callable[[str, int, Message], None],
        on_welcome: Callable[[Welcome], None],
        role: str = "client",
    ) -> None:
        self.welcome: Welcome | None = None
        self.refusal: GamenightError | None = None  # the broker's answer to our key or our hello
        self._on_message = on_message
        self._on_welcome = on_welcome
        self._role = role
        self._session = 0
        self._connected = False
        self._heard_at = 0.0
        self._outbox: list[codec.Item] = []
        self._loop = asyncio.get_running_loop()
        self._channel = transport.open_requests(self._on_frame, self._on_state, self._on_refusal)
        self._timer = self._loop.call_later(until_next_beat(), self._beat)

    @property
    def is_up(self) -> bool:
        return self.welcome is not None and time.monotonic() - self._heard_at < SILENCE_S

    def send(self, address: str, message: Message, ref: int = 0) -> None:
        self.send_items([(address, ref, codec.encode(message))])

    def send_items(self, items: list[codec.Item]) -> None:
        """Queue items. All that one pass of the event loop sends goes in one frame."""
        if items and not self._outbox:
            self._loop.call_soon(self.flush)
        self._outbox += items

    def flush(self) -> None:
        items, self._outbox = self._outbox, []
        if items and not self._channel.send(codec.frames(items)):
            self._on_state(False)

    def check_silence(self) -> None:
        """Reset the session after a freeze or a cut, so that stale messages can be told apart."""
        if self.welcome and time.monotonic() - self._heard_at > LAPSE_S:
            self.reset_session()

    def reset_session(self) -> None:
        """Register again as a new peer, so that the others repeat what they had told us."""
        self._on_state(False)
        self._channel.send([])

    def close(self) -> None:
        self._timer.cancel()
        self.send(addresses.BROKER, Bye())
        self.flush()
        self._channel.close()

    def _beat(self) -> None:
        self._timer = self._loop.call_later(until_next_beat(), self._beat)
        self._say_hello()

    def _say_hello(self) -> None:
        about = (self._role, os.getpid(), platform.node(), metrics.read())
        hello = Hello(codec.VERSION, self._session, *(() if self._role == "client" else about))
        self.send(addresses.BROKER, hello)

    def _on_refusal(self, error: GamenightError) -> None:
        self.refusal = error

    def _on_state(self, is_connected: bool) -> None:
        if is_connected != self._connected:
            self._connected = is_connected
            if is_connected:
                self._say_hello()
            else:
                self._session += 1
                self.welcome = None

    def _on_frame(self, frame: bytes) -> None:
        if self._role in ("engine", addresses.LOBBY):
            self.check_silence()
        self._heard_at = time.monotonic()
        metrics.counts["bus_received_bytes"] += len(frame)
        for sender, ref, body in codec.decode_frame(frame):
            try:
                message = codec.decode(body)
            except Invalid as error:
                if ref and self._role != "client":
                    self.send_items([(sender.split()[0], ref, codec.encode_error(error))])
                continue
            if sender != addresses.BROKER or ref:
                self._on_message(sender, ref, message)
            elif isinstance(message, Welcome):
                if message != self.welcome and message.session == self._session:
                    self.welcome = message
                    self._on_welcome(message)
            elif isinstance(message, Error):
                self.refusal = error_for(message.code, message.message)
            else:
                self._on_message(sender, ref, message)
