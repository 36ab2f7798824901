"""A transport with no sockets: frames pass through the real router, in this process."""

import asyncio
import itertools
from collections import Counter

from gamenight.broker.auth import PeerConnection
from gamenight.broker.router import Router
from gamenight.bus.address import BusAddress
from gamenight.protocol import codec


class MemoryBroker:
    def __init__(self, access):
        self.router = Router(access)
        self.request_channels = {}  # by routing id
        self.topic_channels = []
        self.numbers = itertools.count(1)
        self._access = access

    def transport(self, is_service=True, address="192.0.2.1"):
        return MemoryTransport(self, is_service, address)

    def restart(self):
        """Forget every peer and subscription, as a new broker process would."""
        self.router = Router(self._access)
        for channel in self.request_channels.values():
            channel.on_state(False)
            channel.send([])

    def beat(self):
        self.router.beat()
        self.flush()

    def flush(self):
        while self.router.outbox:
            routing_id, items = self.router.outbox.popitem()
            if channel := self.request_channels.get(routing_id):
                channel.deliver(codec.encode(items))
            else:
                self.router.drop(routing_id)
        while self.router.topics.outbox:
            topic, items = self.router.topics.outbox.popitem()
            for channel in self.topic_channels:
                channel.deliver(topic.encode(), codec.encode(items))


class MemoryTransport:
    address = BusAddress("memory", 0, bytes(32))

    def __init__(self, broker, is_service, source):
        self.broker, self.is_service, self.source = broker, is_service, source

    def open_requests(self, on_frame, on_state, on_refusal):
        number = next(self.broker.numbers)
        peer = PeerConnection(b"%d" % number, number, self.is_service, self.source)
        return _RequestChannel(self.broker, peer, on_frame, on_state)

    def open_topics(self, on_frame):
        credentials = PeerConnection(b"", next(self.broker.numbers), self.is_service, self.source)
        return _TopicChannel(self.broker, credentials, on_frame)


class _RequestChannel:
    def __init__(self, broker, peer, on_frame, on_state):
        self._broker, self._peer, self._on_frame, self.on_state = broker, peer, on_frame, on_state
        self._is_closed = False
        broker.request_channels[peer.routing_id] = self
        self.send([])

    def send(self, frames):
        if self._is_closed:
            return False
        for frame in frames:
            self._broker.router.receive(self._peer, frame)
        self._broker.flush()
        self._soon(self.on_state, True)
        return True

    def deliver(self, frame):
        self._soon(self._on_frame, frame)

    def close(self):
        self._is_closed = True
        self._broker.request_channels.pop(self._peer.routing_id, None)

    def _soon(self, callback, value):
        asyncio.get_running_loop().call_soon(lambda: self._is_closed or callback(value))


class _TopicChannel:
    def __init__(self, broker, credentials, on_frame):
        self._broker, self._credentials, self._on_frame = broker, credentials, on_frame
        self._topics = Counter()
        broker.topic_channels.append(self)

    def subscribe(self, topic):
        self._topics[topic] += 1
        self._broker.router.subscribe(self._credentials, topic.decode())
        self._broker.flush()

    def unsubscribe(self, topic):
        self._topics[topic] -= 1

    def deliver(self, topic, frame):
        if self._topics[topic] > 0:
            asyncio.get_running_loop().call_soon(self._on_frame, topic, frame)

    def close(self):
        self._topics.clear()
