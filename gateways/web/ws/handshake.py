"""The websocket handshake (RFC 6455, section 4.2), after which aiohttp has no part.

Its own websockets keep their request, tasks and parsers, which is more than all else that a
player takes in memory.
"""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha1
from typing import NoReturn

from aiohttp import web

from ..connection import guard_of
from .connection import WebSocket

_SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
_VERSIONS = ("13", "8", "7")  # the drafts have the same frames
_RESPONSE = (
    b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
    b"Sec-WebSocket-Accept: %s\r\n\r\n"
)


def upgrade(request: web.Request, make_socket: Callable[[], WebSocket]) -> NoReturn:
    """Make a request's connection a websocket. The handler is cancelled, so aiohttp is silent."""
    proof = b64encode(sha1((_key(request) + _SALT).encode(), usedforsecurity=False).digest())
    guard, socket = guard_of(request), make_socket()
    socket.open(guard.transport, _RESPONSE % proof)
    guard.hand_over(socket)
    raise asyncio.CancelledError


def _key(request: web.Request) -> str:
    headers = request.headers
    wishes = ",".join(headers.getall("Connection", ())).lower().replace(",", " ").split()
    if "upgrade" not in wishes or headers.get("Upgrade", "").strip().lower() != "websocket":
        raise web.HTTPBadRequest(text="This takes a websocket: ask for an upgrade to one.")
    if request.method != "GET":
        raise web.HTTPBadRequest(text="Only a GET can become a websocket.")
    if headers.get("Sec-WebSocket-Version") not in _VERSIONS:
        offer = {"Sec-WebSocket-Version": ", ".join(_VERSIONS)}
        raise web.HTTPBadRequest(text="Sec-WebSocket-Version must be 13.", headers=offer)
    key = headers.get("Sec-WebSocket-Key", "")
    with suppress(ValueError):
        if len(b64decode(key)) == 16:
            return key
    raise web.HTTPBadRequest(text="Sec-WebSocket-Key must be 16 bytes, in base64.")
