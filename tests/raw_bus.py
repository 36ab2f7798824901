"""A bus client with none of the library's manners."""

import zmq
from harness import PATIENCE_S

from gamenight import wire
from gamenight.bus.address import BusAddress
from gamenight.wire.base import Error
from gamenight.wire.broker import Hello


def raw_socket(server, kind, **options):
    address = BusAddress.parse(server.bus)
    socket = zmq.Context.instance().socket(kind)
    socket.linger, socket.rcvtimeo, socket.sndtimeo = 0, PATIENCE_S * 1000, PATIENCE_S * 1000
    socket.curve_publickey, socket.curve_secretkey = zmq.curve_keypair()
    socket.curve_serverkey = address.key
    for name, value in options.items():
        setattr(socket, name, value)
    socket.connect(address.requests if kind == zmq.DEALER else address.events)
    return socket


def ask(socket, address, message):
    """Says hello too, so that the client is known."""
    hello = ("broker", 0, wire.encode(Hello(1)))
    socket.send(wire.encode([hello, (address, 7, wire.encode(message))]))
    while True:
        for _, ref, body in wire.decode_frame(socket.recv()):
            reply = wire.decode(body)
            if ref == 7 or isinstance(reply, Error):
                return reply
