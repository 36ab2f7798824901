"""Subscriptions to topics. Each crosses the bus once, however many listen in this process."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from gamenight.core import metrics
from gamenight.errors import Invalid
from gamenight.protocol import codec
from gamenight.protocol.base import Message
from gamenight.protocol.broker import Beat

from .transport import TopicChannel, Transport

IDLE_S = 3.0
LISTENERS_PER_PASS = 8

Listener = Callable[[Message], None]


@dataclass
class _Topic:
    listeners: dict[Listener, None] = field(default_factory=dict)  # an ordered set
    heard_at: float | None = None


class Subscriber:
    """Passes published messages to listeners. The first one proves a subscription to be live."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._topics: dict[bytes, _Topic] = {}
        self._pending: deque[tuple[_Topic, Listener, Message]] = deque()
        self._channel: TopicChannel | None = None  # opened when it is first needed
        self._is_closed = False

    def listen(self, name: str, listener: Listener) -> None:
        if self._is_closed:
            return
        self._channel = self._channel or self._transport.open_topics(self._on_frame)
        topic = self._topics.get(name.encode())
        if topic is None:
            topic = self._topics[name.encode()] = _Topic()
            self._channel.subscribe(name.encode())
        topic.listeners[listener] = None
        if topic.heard_at is not None:
            listener(Beat())

    def stop_listening(self, name: str, listener: Listener) -> None:
        topic = self._topics.get(name.encode())
        if self._channel and topic and listener in topic.listeners:
            del topic.listeners[listener]
            if not topic.listeners:
                del self._topics[name.encode()]
                self._channel.unsubscribe(name.encode())

    def mark_all_stale(self) -> None:
        """Renew every subscription, since the broker may be a new one."""
        for topic in self._topics.values():
            topic.heard_at = None
        self.renew_idle(time.monotonic())

    def renew_idle(self, now: float) -> None:
        """Renew idle subscriptions. The heartbeat that answers exposes a lost update."""
        for name, topic in self._topics.items():
            if self._channel and (topic.heard_at is None or now - topic.heard_at >= IDLE_S):
                # The socket counts subscriptions, and passes on only the last unsubscription.
                self._channel.subscribe(name)
                self._channel.unsubscribe(name)

    def close(self) -> None:
        self._is_closed = True
        self._pending.clear()
        self._topics.clear()
        if self._channel:
            self._channel.close()

    def _on_frame(self, name: bytes, frame: bytes) -> None:
        metrics.counts["bus_received_bytes"] += len(frame)
        topic = self._topics.get(name)
        if topic is None:
            return
        topic.heard_at = time.monotonic()
        while self._pending:  # the frame before, so that nothing piles up here
            self._deliver_next()
        for _, _, body in codec.decode_frame(frame):
            with suppress(Invalid):  # from a newer server
                message = codec.decode(body)
                self._pending += [(topic, listener, message) for listener in topic.listeners]
        self._deliver_some()

    def _deliver_some(self) -> None:
        """Call a few listeners at a time, so that players' moves pass in between."""
        if len(self._pending) > LISTENERS_PER_PASS:
            asyncio.get_running_loop().call_soon(self._deliver_some)
        for _ in range(min(len(self._pending), LISTENERS_PER_PASS)):
            self._deliver_next()

    def _deliver_next(self) -> None:
        topic, listener, message = self._pending.popleft()
        if listener in topic.listeners:
            listener(message)
