"""The broker's logic. No I/O: frames and heartbeats go in, and items come out."""

import itertools
import os
import platform
import secrets
from collections import defaultdict
from dataclasses import dataclass

from gamenight.access.control import TOO_FAST, AccessControl
from gamenight.bus.rendezvous import owner_of
from gamenight.core import metrics
from gamenight.core.codes import is_code
from gamenight.errors import Forbidden, GamenightError, Invalid, LimitExceeded, Unavailable
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Message
from gamenight.protocol.broker import (
    Bye,
    GetMetrics,
    GetProcesses,
    Hello,
    Metrics,
    PeerDisconnected,
    Process,
    Processes,
    Welcome,
)

from .auth import PeerConnection
from .throttle import Throttle
from .topics import Topics

ENGINE = "engine"
ROUTED_TO = (ENGINE, addresses.LOBBY, addresses.BOTS)
ON_ENGINES = (addresses.TABLE, *addresses.ENTITIES)
MAX_CLIENTS = 5000
MAX_SILENT_BEATS = {True: 5, False: 15}  # for a service, and for a client


@dataclass(slots=True)
class Peer:
    """A connection that has said hello, and so has a bus address."""

    connection: PeerConnection
    address: str
    hello: Hello
    silent_beats: int = 0


class Router:
    """Tracks which peers are alive, and puts each item in its receiver's outbox."""

    def __init__(self, access: AccessControl) -> None:
        self._access = access
        self._throttle = Throttle(access) if access.limited else None
        self.outbox: defaultdict[bytes, list[codec.Item]] = defaultdict(list)  # by routing id
        self.topics = Topics(access.clock)
        self._peers: dict[bytes, Peer] = {}
        self._by_address: dict[str, Peer] = {}
        self._by_role: dict[str, list[str]] = {role: [] for role in ROUTED_TO}  # oldest first
        self._service_joins = 0
        self._run = secrets.token_hex(3)
        self._numbers = itertools.count(1)
        self._epoch = self._unique()

    def receive(self, connection: PeerConnection, frame: bytes) -> None:
        peer = self._peers.get(connection.routing_id)
        if peer and peer.connection.number != connection.number:
            self.drop(connection.routing_id)
            peer = None
        if peer:
            peer.silent_beats = 0
        try:
            if connection.is_service:
                items = codec.decode_frame(frame)
            else:
                items = self._check_client_frame(connection, frame)
        except GamenightError as error:
            self._send(connection, error)
            return
        for address, ref, body in items:
            try:
                if peer and connection.is_service and (receiver := self._by_address.get(address)):
                    self.outbox[receiver.connection.routing_id].append((peer.address, ref, body))
                elif address == addresses.BROKER:
                    self._on_message(connection, ref, codec.decode(body))
                    peer = self._peers.get(connection.routing_id)
                elif peer:
                    self._forward(peer, address, ref, body)
                else:
                    raise Unavailable("The broker has had no hello on this connection.")
            except GamenightError as error:
                if ref or not isinstance(error, Unavailable):
                    is_publish = address.startswith(addresses.PUBLISH)  # its ref is no request's
                    self._send(connection, error, 0 if is_publish else ref)

    def subscribe(self, sender: PeerConnection, topic: str) -> bool:
        if topic == addresses.PLAYERS and not sender.is_service:
            return False
        if sender.is_service or not self._throttle:
            return self.topics.subscribe(topic)
        return self._throttle.allows(sender, 1, 0) and self.topics.subscribe(topic, sender.source)

    def beat(self) -> None:
        """Drop silent peers. Silence is counted in beats, so a suspended broker drops nobody."""
        for routing_id, peer in list(self._peers.items()):
            peer.silent_beats += 1
            if peer.silent_beats > MAX_SILENT_BEATS[peer.connection.is_service]:
                self.drop(routing_id)
            else:
                self._welcome(peer)

    def drop(self, routing_id: bytes) -> None:
        """Forget a peer. If it lives, its next hello gets a new address, and it resynchronises."""
        self.outbox.pop(routing_id, None)
        peer = self._peers.pop(routing_id, None)
        if peer is None:
            return
        del self._by_address[peer.address]
        if not peer.connection.is_service:
            self._access.disconnect(peer.connection.source)
        if peer.hello.role in ROUTED_TO:
            self._by_role[peer.hello.role].remove(peer.address)
            self._new_epoch()
        for address in self._by_role[ENGINE] + self._by_role[addresses.LOBBY]:
            self._send(self._by_address[address].connection, PeerDisconnected(peer.address))

    def _check_client_frame(self, client: PeerConnection, frame: bytes) -> list[codec.Item]:
        """Apply the limits to a client's frame, and return the items that are to be acted on."""
        throttle = self._throttle
        if throttle and throttle.is_flooding(client):
            self.drop(client.routing_id)  # so that it knows that messages were lost
            return []
        items: list[codec.Item] = []
        try:
            if len(frame) > codec.MAX_CLIENT_FRAME_BYTES:
                raise LimitExceeded("A client's frame has 1 MiB at most.")
            items = codec.decode_frame(frame)
        finally:
            is_allowed = not throttle or throttle.allows(client, len(items) or 1, len(frame))
        if len(items) > codec.MAX_FRAME_ITEMS:
            raise LimitExceeded(f"A client's frame has {codec.MAX_FRAME_ITEMS} items at most.")
        if is_allowed:
            return items
        # With `retry`, a client that is merely fast is slowed down, and loses nothing.
        retry = codec.encode_error(Unavailable(TOO_FAST))
        retries = [(addresses.BROKER, ref, retry) for _, ref, _ in items if ref]
        self.outbox[client.routing_id] += retries
        return []

    def _forward(self, sender: Peer, address: str, ref: int, body: bytes) -> None:
        """Pass an item to the engine of a table or an entity, to a topic or to a service."""
        origin = sender.address
        if address.startswith(ON_ENGINES):
            origin = f"{origin} {address}"  # the body does not say which it is for
            kind, _, code = address.partition("/")
            if not is_code(code):
                raise Invalid(f"That is not a {kind} code.")
            receiver = owner_of(address.removeprefix(addresses.TABLE), self._by_role[ENGINE])
            if receiver is None:
                raise Unavailable("No game engine is running.")
        elif address != addresses.LOBBY and not sender.connection.is_service:
            raise Forbidden("A client may write to the broker, the lobby, tables and rooms only.")
        elif address.startswith(addresses.PUBLISH):
            self.topics.publish(address.removeprefix(addresses.PUBLISH), ref, body)
            return
        elif address in self._by_role:
            if not self._by_role[address]:
                raise Unavailable(f"The {address} service is not running.")
            receiver = self._by_role[address][0]
        else:
            return  # to a peer that has gone
        self.outbox[self._by_address[receiver].connection.routing_id].append((origin, ref, body))

    def _on_message(self, connection: PeerConnection, ref: int, message: Message) -> None:
        match message:
            case Hello():
                self._on_hello(connection, message)
            case Bye():
                self.drop(connection.routing_id)
            case GetProcesses():
                self._send(connection, Processes([each for each, _ in self._readings()]), ref)
            case GetMetrics() if connection.is_service:
                self._send(connection, Metrics(self._readings()), ref)
            case _:
                raise Invalid("That is not a message for the broker.")

    def _on_hello(self, connection: PeerConnection, hello: Hello) -> None:
        known = self._peers.get(connection.routing_id)
        if hello.meters and not connection.is_service:
            raise Forbidden("Only the server's own key may report meters.")
        if known and known.hello.session == hello.session:
            if hello.role == known.hello.role:
                known.hello = hello  # for its metrics
            return
        if hello.protocol != codec.VERSION:
            raise Invalid(f"This server speaks protocol {codec.VERSION}, not {hello.protocol}.")
        if not connection.is_service:
            if hello.role != "client":
                raise Forbidden("Only the server's own key may register a service.")
            if len(self._peers) >= MAX_CLIENTS:
                raise LimitExceeded("The server has all the clients that it can take.")
        if known:
            self.drop(connection.routing_id)
        if connection.is_service:
            address = addresses.SERVICE + self._unique()
        else:
            self._access.connect(connection.source)
            address = f"{addresses.CLIENT}{self._unique()}{addresses.SOURCE}{connection.source}"
        peer = Peer(connection, address, hello)
        self._peers[connection.routing_id] = self._by_address[peer.address] = peer
        self._service_joins += hello.role != "client"
        if hello.role in ROUTED_TO:
            self._by_role[hello.role].append(peer.address)
            self._new_epoch()
        else:
            self._welcome(peer)

    def _new_epoch(self) -> None:
        self._epoch = self._unique()
        for peer in self._peers.values():
            self._welcome(peer)

    def _welcome(self, peer: Peer) -> None:
        engines = self._by_role[ENGINE] if peer.hello.role == ENGINE else []
        lobbies = self._by_role[addresses.LOBBY]
        standby = peer.hello.role == addresses.LOBBY and peer.address != lobbies[0]
        welcome = Welcome(peer.hello.session, peer.address, self._epoch, engines, standby)
        self._send(peer.connection, welcome)

    def _readings(self) -> list[tuple[Process, dict[str, float]]]:
        """The broker and each service, with its metrics."""
        hellos = [peer.hello for peer in self._peers.values() if peer.hello.role != "client"]
        clients = sum(not peer.connection.is_service for peer in self._peers.values())
        own = metrics.read() | {"connections": clients, "service_joins": self._service_joins}
        services = [(Process(hello.role, hello.pid, hello.host), hello.meters) for hello in hellos]
        return [(Process(addresses.BROKER, os.getpid(), platform.node()), own), *services]

    def _send(self, to: PeerConnection, reply: Message | GamenightError, ref: int = 0) -> None:
        body = codec.encode_error(reply) if isinstance(reply, Exception) else codec.encode(reply)
        self.outbox[to.routing_id].append((addresses.BROKER, ref, body))

    def _unique(self) -> str:
        return f"{self._run}.{next(self._numbers)}"
