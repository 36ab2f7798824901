"""The in-memory transport with time and faults, between peers and one broker's port.

Like TCP, a connection for requests keeps its order, and loses frames only when it breaks. Each has
its own delays, so frames on different ones overtake each other. What a client gets may come twice.
Published frames are lost, repeated and reordered one by one.
"""

import asyncio
import itertools
from collections import Counter, deque

from simulation.loop import current

from gamenight.access.control import AccessControl
from gamenight.broker.auth import PeerConnection
from gamenight.broker.router import Router
from gamenight.bus.address import BusAddress
from gamenight.protocol import codec

RECONNECT_S = 0.1


class Port:
    """Where a broker listens, while one does."""

    def __init__(self, dice):
        self.dice = dice
        self.broker = self.router = None
        self.connections = {}  # by routing id
        self.subscribers = {}  # an ordered set
        self.numbers = itertools.count(1)

    def listen(self):
        self.broker, self.router = current.get(), Router(AccessControl(limited=False))

    def close(self):
        self.broker = self.router = None
        for connection in list(self.connections.values()):
            connection.sever()

    def flush(self):
        router = self.router
        while router.outbox:
            routing_id, items = router.outbox.popitem()
            if connection := self.connections.get(routing_id):
                connection.to_peer(codec.encode(items))
            else:
                router.drop(routing_id)
        while router.topics.outbox:
            topic, items = router.topics.outbox.popitem()
            for channel in self.subscribers:
                channel.publish(topic.encode(), codec.encode(items))


class SimulatedTransport:
    address = BusAddress("simulated", 0, bytes(32))

    def __init__(self, port, is_service):
        self._port, self.is_service = port, is_service

    def open_requests(self, on_frame, on_state, on_refusal):
        return _RequestChannel(self._port, self.is_service, on_frame, on_state)

    def open_topics(self, on_frame):
        return _TopicChannel(self._port, self.is_service, on_frame)


class _Pipe:
    """Carries frames one way, in order."""

    def __init__(self, dice, receiver, on_frame):
        self.frames = deque()
        self.stalled_until = 0.0
        self._dice, self._receiver, self._on_frame = dice, receiver, on_frame

    def put(self, frame):
        self.frames.append(frame)
        self._receiver.call_later(self._dice.latency_s(), self._arrive)

    def _arrive(self):
        if (wait_s := self.stalled_until - asyncio.get_running_loop().time()) > 0:
            self._receiver.call_later(wait_s, self._arrive)
        elif self.frames:
            self._on_frame(self.frames.popleft())


class Connection:
    def __init__(self, port, channel):
        number = next(port.numbers)
        self._peer = PeerConnection(b"%d" % number, number, channel.is_service, "192.0.2.1")
        self._port, self._channel = port, channel
        self.up = _Pipe(port.dice, port.broker, self._at_broker)
        self._down = _Pipe(port.dice, channel.process, channel.receive)
        port.connections[self._peer.routing_id] = self

    def to_peer(self, frame):
        self._down.put(frame)
        if not self._peer.is_service and self._port.dice.strikes("reply repeated"):
            self._down.put(frame)

    def stall(self, for_s):
        until = asyncio.get_running_loop().time() + for_s
        self.up.stalled_until = self._down.stalled_until = until

    def sever(self):
        """What is on its way is lost."""
        self.up.frames.clear()
        self._down.frames.clear()
        if self._port.connections.pop(self._peer.routing_id, None):
            self._channel.on_severed()

    def _at_broker(self, frame):
        self._port.router.receive(self._peer, frame)
        self._port.flush()


class _RequestChannel:
    def __init__(self, port, is_service, on_frame, on_state):
        self.process, self.is_service = current.get(), is_service
        self._port, self._on_frame, self._on_state = port, on_frame, on_state
        self._connection = None
        self._is_closed = False
        self.process.on_death.append(self._die)
        self.process.call_later(0, self._connect)

    def send(self, frames):
        self.process.call_later(0, self._report)
        if self._connection and frames and self._port.dice.strikes("request lost"):
            self._connection.sever()
        elif self._connection:
            for frame in frames:
                self._connection.up.put(frame)
        return self._connection is not None or not frames

    def receive(self, frame):
        if self._port.dice.strikes("reply lost"):
            self._connection.sever()
        elif not self._is_closed:
            self._on_frame(frame)

    def on_severed(self):
        self._connection = None
        self.process.call_later(0, self._report)
        self.process.call_later(RECONNECT_S, self._connect)

    def close(self):
        """Its last frames still leave."""
        self._is_closed = True
        asyncio.get_running_loop().call_later(0.2, self._die)

    def _die(self):
        self._is_closed = True
        if self._connection:
            self._connection.sever()

    def _connect(self):
        if self._is_closed:
            return
        if self._port.broker and not self._port.broker.is_frozen:
            self._connection = Connection(self._port, self)
            self._report()
        else:
            self.process.call_later(RECONNECT_S, self._connect)

    def _report(self):
        if not self._is_closed:
            self._on_state(self._connection is not None)


class _TopicChannel:
    def __init__(self, port, is_service, on_frame):
        self._port, self._on_frame, self._process = port, on_frame, current.get()
        self._credentials = PeerConnection(b"", next(port.numbers), is_service, "192.0.2.1")
        self._wanted = Counter()
        self._granted = {}  # by topic: the router that granted it
        port.subscribers[self] = None
        self._process.on_death.append(self.close)

    def subscribe(self, topic):
        self._wanted[topic] += 1
        if self._port.broker:
            self._port.broker.call_later(self._port.dice.latency_s(), self._grant, topic)

    def unsubscribe(self, topic):
        self._wanted[topic] -= 1

    def publish(self, topic, frame):
        dice = self._port.dice
        if self._wanted[topic] <= 0 or self._granted.get(topic) is not self._port.router:
            return
        if not dice.strikes("update lost"):
            late_s = dice.random.random() if dice.strikes("update reordered") else 0
            self._process.call_later(0.001 + late_s, self._on_frame, topic, frame)
            if dice.strikes("update repeated"):
                self._process.call_later(dice.random.random(), self._on_frame, topic, frame)

    def close(self):
        self._port.subscribers.pop(self, None)

    def _grant(self, topic):
        router = self._port.router
        if router and router.subscribe(self._credentials, topic.decode()):
            self._granted[topic] = router
            self._port.flush()
