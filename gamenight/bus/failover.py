"""Channels to a server that has several brokers, of which only the active one listens."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial

from gamenight.errors import GamenightError

from .link import SILENCE_S
from .transport import Transport


class FailoverRequests:
    """Talks to one broker. When that is gone or silent, it changes to another that is connected.

    A broker that is frozen or cut off looks connected for a while, but sends no heartbeats.
    """

    def __init__(
        self,
        transports: Sequence[Transport],
        on_frame: Callable[[bytes], None],
        on_state: Callable[[bool], None],
        on_refusal: Callable[[GamenightError], None],
    ) -> None:
        self._on_frame = on_frame
        self._on_state = on_state
        self._is_connected = [False] * len(transports)
        self._current = 0
        self._heard_at = time.monotonic()
        self._channels = []
        with ExitStack() as stack:
            for number, each in enumerate(transports):
                listeners = partial(self._receive, number), partial(self._note_state, number)
                channel = each.open_requests(*listeners, on_refusal)
                self._channels.append(stack.enter_context(closing(channel)))
            self.close = stack.pop_all().close

    def send(self, frames: list[bytes]) -> bool:
        for number, channel in enumerate(self._channels):
            if number != self._current and self._is_silent():
                channel.send([])  # it reports its state, and is then chosen if it is connected
        return self._channels[self._current].send(frames)

    def _is_silent(self) -> bool:
        return time.monotonic() - self._heard_at > SILENCE_S

    def _receive(self, number: int, frame: bytes) -> None:
        if number == self._current:
            self._heard_at = time.monotonic()
            self._on_frame(frame)

    def _note_state(self, number: int, is_connected: bool) -> None:
        self._is_connected[number] = is_connected
        if number == self._current:
            self._on_state(is_connected)
        elif is_connected and (self._is_silent() or not self._is_connected[self._current]):
            self._current, self._heard_at = number, time.monotonic()
            self._on_state(False)
            self._on_state(True)


class FailoverTopics:
    """Subscribes at every broker. Updates are numbered, so it does not matter which one sends."""

    def __init__(
        self, transports: Sequence[Transport], on_frame: Callable[[bytes, bytes], None]
    ) -> None:
        with ExitStack() as stack:
            self._channels = [
                stack.enter_context(closing(each.open_topics(on_frame))) for each in transports
            ]
            self.close = stack.pop_all().close

    def subscribe(self, topic: bytes) -> None:
        for channel in self._channels:
            channel.subscribe(topic)

    def unsubscribe(self, topic: bytes) -> None:
        for channel in self._channels:
            channel.unsubscribe(topic)
