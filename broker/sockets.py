"""The broker's I/O: a thin shell around the router."""

from dataclasses import replace
from functools import lru_cache
from socket import gethostbyname

import zmq

from gamenight.access.control import AccessControl
from gamenight.bus.address import BusAddress
from gamenight.bus.async_socket import DONTWAIT, LOCKED_OUT, MORE, REFUSED, AsyncSocket, new_socket
from gamenight.bus.keys import Keys
from gamenight.bus.socket_folder import EVENTS, REQUESTS
from gamenight.errors import Forbidden, Invalid, LimitExceeded
from gamenight.protocol import codec
from gamenight.runtime.listen import cannot_listen

from .auth import Authenticator, PeerConnection
from .router import Router

SUBSCRIBE, UNSUBSCRIBE = b"\x01", b"\x00"
LOCAL_DOMAIN = b"local"  # how ZAP tells of a connection to the socket folder

_connection = lru_cache(maxsize=1024)(PeerConnection.parse)


class Sockets:
    """The sockets for requests, for subscriptions and for authentication (ZAP)."""

    def __init__(self, address: BusAddress, keys: Keys, access: AccessControl) -> None:
        self._router = Router(access)
        self._authenticator = Authenticator(keys, access)
        self._grants_are_safe = True

        if ":" not in address.host:  # ZeroMQ would take a name for that of an interface
            address = replace(address, host=gethostbyname(address.host))

        zap = new_socket(zmq.REP)
        zap.bind("inproc://zeromq.zap.01")
        self._zap = AsyncSocket(zap, self._read_handshake)

        requests = _server_socket(zmq.ROUTER, address, keys, codec.MAX_FRAME_BYTES)
        requests.router_mandatory = True
        _bind(requests, address.requests, address.host, address.port)
        self._requests = AsyncSocket(requests, self._read_request, self._flush)

        events = _server_socket(zmq.XPUB, address, keys, 1024)
        events.set(zmq.XPUB_MANUAL, 1)
        _bind(events, address.events, address.host, address.port + 1)
        self._events = AsyncSocket(events, self._read_subscription, self._flush)

        if address.socket_folder:
            _bind_locally(requests, address.ipc(REQUESTS))
            _bind_locally(events, address.ipc(EVENTS))

    def beat(self) -> None:
        self._router.beat()
        self._flush()

    def close(self) -> None:
        for socket in (self._requests, self._events, self._zap):
            socket.close()

    def _read_handshake(self) -> None:
        """Answer ZeroMQ about a new connection. It puts our user id on each of its frames."""
        version, request_id, domain, host, *_, key = self._zap.socket.recv_multipart()
        try:
            if domain == LOCAL_DOMAIN:
                status, user_id = 200, self._authenticator.admit_local_service()
            else:
                status, user_id = 200, self._authenticator.authenticate(host.decode(), key)
        except Forbidden:
            status, user_id = REFUSED, b""
        except LimitExceeded:
            status, user_id = LOCKED_OUT, b""
        self._zap.socket.send_multipart([version, request_id, b"%d" % status, b"", user_id, b""])

    def _read_request(self) -> None:
        socket = self._requests.socket
        routing_id = socket.recv()
        frame = last = socket.recv(copy=False)
        while last.more:
            last = socket.recv(copy=False)
        self._router.receive(_connection(routing_id, frame.get("User-Id")), frame.bytes)

    def _read_subscription(self) -> None:
        socket = self._events.socket
        frame = socket.recv(copy=False)
        verb, topic = frame.bytes[:1], frame.bytes[1:]
        if verb not in (SUBSCRIBE, UNSUBSCRIBE) or socket.get(zmq.RCVMORE):
            # After any other frame ZeroMQ pairs subscriptions with the wrong connections, until
            # all are read. Those that we pass over are repeated by their subscribers.
            self._grants_are_safe = False
        if not self._grants_are_safe:
            self._grants_are_safe = not socket.poll(0)
        elif verb == UNSUBSCRIBE:
            socket.set(zmq.UNSUBSCRIBE, topic)
        else:
            sender = PeerConnection.parse(b"", frame.get("User-Id"))
            if self._router.subscribe(sender, topic.decode("latin-1")):
                socket.set(zmq.SUBSCRIBE, topic)

    def _flush(self) -> None:
        outbox = self._router.outbox
        while outbox:
            routing_id, items = outbox.popitem()
            try:
                for frame in codec.frames(items):
                    self._requests.socket.send(routing_id, MORE)
                    self._requests.socket.send(frame, DONTWAIT)
            except zmq.ZMQError:  # it is gone, or does not read
                self._router.drop(routing_id)
            self._requests.drain_soon()

        published = self._router.topics.outbox
        while published:
            topic, items = published.popitem()
            for frame in codec.frames(items):
                self._events.socket.send(topic.encode(), MORE)
                self._events.socket.send(frame, DONTWAIT)
            self._events.drain_soon()


def _server_socket(kind: int, address: BusAddress, keys: Keys, max_bytes: int) -> zmq.Socket[bytes]:
    socket = new_socket(kind, address)
    socket.curve_server = True
    socket.curve_secretkey = keys.broker
    socket.maxmsgsize = max_bytes
    socket.backlog = 1024
    return socket


def _bind(socket: zmq.Socket[bytes], endpoint: str, host: str, port: int) -> None:
    try:
        socket.bind(endpoint)
    except zmq.ZMQError as error:
        raise cannot_listen(host, port, "--bus-port", error.errno, error.strerror) from None


def _bind_locally(socket: zmq.Socket[bytes], endpoint: str) -> None:
    """Listen without CURVE too. An earlier endpoint keeps the options that it was bound with."""
    socket.curve_server, socket.zap_domain = False, LOCAL_DOMAIN
    try:
        socket.bind(endpoint)
    except zmq.ZMQError as error:
        raise Invalid(f"Cannot listen at {endpoint}: {error.strerror}.") from None
