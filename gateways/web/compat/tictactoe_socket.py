"""The websockets that carry the tic-tac-toe protocol."""

import asyncio

import msgspec
from aiohttp import web

from ..lines import messages
from ..websocket import MAX_UNSENT_BYTES, PING_S, text_frame
from .tictactoe import Adapter, Frame, Peer

MAX_FRAME_BYTES = 2**16
_PING = b"\x89\x00"

_encode = msgspec.json.Encoder().encode


async def serve(adapter: Adapter, request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(
        compress=False, autoping=False, max_msg_size=MAX_FRAME_BYTES, timeout=2
    )
    await socket.prepare(request)
    assert request.transport
    # A move counts even if its connection is cut right behind it, which cancels this handler.
    await asyncio.shield(_Line(socket, request.transport).converse(adapter))
    return socket


class _Line:
    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self._socket = socket
        self._transport = transport
        self._timer = asyncio.get_running_loop().call_later(PING_S, self._ping)

    async def converse(self, adapter: Adapter) -> None:
        peer = Peer(self._send)
        try:
            async for data in messages(self._socket, self._refuse):
                await adapter.hear(peer, data)
        except ConnectionError:
            pass  # in answering a ping
        finally:
            self._timer.cancel()
            adapter.hang_up(peer)

    def _send(self, frame: Frame) -> None:
        self._write(text_frame(_encode(frame)))

    def _refuse(self, why: Exception) -> None:
        self._send({"type": "error", "message": str(why)})

    def _ping(self) -> None:
        # No pong is demanded: a client may not read its socket while its player thinks.
        self._timer = asyncio.get_running_loop().call_later(PING_S, self._ping)
        self._write(_PING)

    def _write(self, data: bytes) -> None:
        if self._socket.closed or self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self._transport.abort()
        else:
            self._transport.write(data)
