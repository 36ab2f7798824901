"""Connects a socket, and learns when the broker turns its key away."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import zmq
from zmq.utils.monitor import parse_monitor_message

from gamenight.core.codes import new_id

from .async_socket import AsyncSocket

REFUSED, LOCKED_OUT = 400, 500  # all that a handshake can say
RECONNECT_S = 2.0


class Connector:
    """ZeroMQ connects again after any failure but a refusal, which may pass too."""

    def __init__(
        self, port: AsyncSocket, endpoint: str, on_refusal: Callable[[int], None] = lambda _: None
    ) -> None:
        self._port = port
        self._endpoint = endpoint
        self._on_refusal = on_refusal
        self._timer: asyncio.TimerHandle | None = None
        monitor = port.socket.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_FAILED_AUTH, f"inproc://{new_id()}"
        )
        self._monitor = AsyncSocket(monitor, self._read)
        port.socket.connect(endpoint)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._port.is_closed:
            self._port.socket.disable_monitor()
        self._monitor.close()

    def _read(self) -> None:
        self._on_refusal(parse_monitor_message(self._monitor.socket.recv_multipart())["value"])
        self._timer = self._timer or asyncio.get_running_loop().call_later(
            RECONNECT_S, self._reconnect
        )

    def _reconnect(self) -> None:
        self._timer = None
        with suppress(zmq.ZMQError):
            self._port.socket.disconnect(self._endpoint)
        self._port.socket.connect(self._endpoint)
        self._port.drain_soon()
