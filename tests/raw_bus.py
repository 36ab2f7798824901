"""A bus client with none of the library's manners."""

import zmq
from harness import PATIENCE_S

from gamenight.bus.address import BusAddress
from gamenight.protocol import codec
from gamenight.protocol.base import Error
from gamenight.protocol.broker import Hello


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
    hello = ("broker", 0, codec.encode(Hello(1)))
    socket.send(codec.encode([hello, (address, 7, codec.encode(message))]))
    while True:
        for _, ref, body in codec.decode_frame(socket.recv()):
            reply = codec.decode(body)
            if ref == 7 or isinstance(reply, Error):
                return reply
