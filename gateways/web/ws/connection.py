"""An open websocket: its buffers, pings, limits and closing."""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import Callable, Coroutine
from typing import Any, ClassVar

from msgspec.json import Encoder

from gamenight.access.control import new_connection_number
from gamenight.client.requester import Requester
from gamenight.errors import LimitExceeded

from ...common.gateway import Gateway
from ..codec import BYTES_PER_MESSAGE
from . import frames

log = logging.getLogger(__name__)

PING_S = 25.0  # proxies cut a link that is idle for 60
PONG_S = 12.5
BEAT_S = 1.0  # between pings, with a heartbeat
URGENT_PONG_S = 1.75
SLOW_BYTES_PER_S = 2**14  # a ping waits behind a large message for as long as this rate takes
CLOSING_S = 2.0  # for the client to read our last frames
MAX_UNSENT_BYTES = 2**20
PIECES_PER_MESSAGE = 16  # for rate limits, a message in many pieces counts as several

_encode = Encoder().encode


class WebSocket(asyncio.Protocol):
    """The base of a websocket protocol. It dispatches one message at a time, in order."""

    max_message_bytes: ClassVar[int]
    takes_pong: ClassVar[bool] = True
    drain_timeout: ClassVar[float] = 0.1  # to deal with what a client had sent when it went

    def __init__(self, gateway: Gateway, requester: Requester) -> None:
        self._gateway = gateway
        self._address = requester.caller.address
        self._number = new_connection_number()
        self._loop = asyncio.get_running_loop()
        self._reader = frames.Reader(self.max_message_bytes)
        self._unsent: list[bytes] = []
        self._task: asyncio.Task[None] | None = None
        self._heard_at = self._loop.time()
        self._is_pinged = False  # since then
        self._pong_timed_from = 0.0  # with a heartbeat
        self._has_heartbeat = False
        self.silent_s: float | None = None  # how long it had been, if it was lost and not closed
        self._is_busy = False  # with a message, so that the next must wait
        self._is_paused = False  # the transport is, since too much is waiting
        self._reading_stopped = False  # nothing more is taken in
        self._is_over = False  # nor dealt with, nor sent
        self._peer_closed = False  # the client has ended its side, or the connection is cut

    def on_open(self) -> None:
        """The connection is open."""

    @abstractmethod
    def on_message(self, message: bytes) -> None:
        """Handle it at once, or with `run_task`, or between `pause_dispatch` and its resume."""

    @abstractmethod
    def on_rate_limited(self, why: LimitExceeded) -> None:
        """Say why the connection is about to be closed."""

    @abstractmethod
    def on_close(self) -> None:
        """Nothing more will be received or sent."""

    def on_beat(self) -> None:
        """With a heartbeat: the client has answered a ping."""

    def is_urgent(self) -> bool:
        """With a heartbeat: whether a silent loss has to be noticed within 3 s."""
        return False

    def set_heartbeat(self, is_on: bool) -> None:
        """Ping every second. A browser answers by itself, even for a page that is busy."""
        if is_on != self._has_heartbeat and not (self._is_over or self._peer_closed):
            self._has_heartbeat = is_on
            self._set_timer(BEAT_S, self._check_heartbeat if is_on else self._check_silence)

    def send(self, message: object) -> None:
        self._write(frames.frame(frames.TEXT, _encode(message)))

    def send_encoded(self, json: bytes) -> None:
        self._write(frames.frame(frames.TEXT, json))

    def pause_dispatch(self) -> None:
        self._is_busy = True

    def resume_dispatch(self, _: object = None) -> None:
        self._is_busy, self._task = False, None
        if self._reader.unread or self._peer_closed:
            # Not at once: the rest of the bus's frame may bear on the next message.
            self._loop.call_soon(self._read)

    def run_task(self, work: Coroutine[Any, Any, None]) -> None:
        self._is_busy, self._task = True, self._loop.create_task(work)
        self._task.add_done_callback(self.resume_dispatch)

    def close(self, code: int, reason: str) -> None:
        self._write(frames.close_frame(code, reason))
        self._end(linger=not self._peer_closed)

    def stop_reading(self) -> None:
        self._reading_stopped = True

    def stop(self, why: str) -> None:
        self.close(frames.RESTART, why)

    # For the handshake, and asyncio

    def open(self, transport: asyncio.Transport, response: bytes) -> None:
        self._transport = transport
        self._timer = self._loop.call_later(PING_S, self._check_silence)
        self._gateway.clients.add(self)
        self._write(response)
        self.on_open()

    def data_received(self, data: bytes) -> None:
        if not self._reading_stopped:
            if self._is_pinged and self._has_heartbeat:
                self.on_beat()
            self._heard_at, self._is_pinged = self._loop.time(), False
            self._reader.unread += data
            self._read()

    def eof_received(self) -> bool:
        """Returns whether the connection is to stay open for answers, as it can without TLS."""
        self._on_peer_closed()
        return not self._is_over and self._transport.can_write_eof()

    def connection_lost(self, exc: Exception | None) -> None:
        self._gateway.clients.discard(self)
        self._on_peer_closed()
        if self._is_over:
            self._timer.cancel()

    def _read(self) -> None:
        reader = self._reader
        try:
            while reader.unread and not self._is_busy and (taken := reader.take()):
                self._handle(*taken)
        except frames.Violation as violation:
            self.close(violation.code, str(violation))
        except Exception:
            log.exception("a websocket failed")
            self.close(frames.OUR_FAULT, "Something went wrong on the server.")
        if self._peer_closed:
            if not self._is_busy:
                self._end()
        elif self._is_busy and len(reader.unread) > self.max_message_bytes:
            self._is_paused = True
            self._transport.pause_reading()
        elif self._is_paused and not self._transport.is_closing():
            self._is_paused = False
            self._transport.resume_reading()

    def _handle(self, opcode: int, payload: bytes) -> None:
        if opcode == frames.CLOSE:
            self.silent_s = None
            frames.check_close(payload)
            self._write(frames.close_frame(frames.NORMAL, ""))
            self._end()
            return
        try:
            count = 1 / PIECES_PER_MESSAGE if opcode == frames.CONTINUATION else 1
            count += len(payload) / BYTES_PER_MESSAGE
            self._gateway.access.count_messages(self._address, self._number, count)
        except LimitExceeded as error:
            self.on_rate_limited(error)
            raise frames.Violation(frames.POLICY, str(error)) from None
        if opcode in (frames.TEXT, frames.BINARY):
            self.on_message(payload)
        elif opcode == frames.PING:
            self._write(frames.frame(frames.PONG, payload))

    def _on_peer_closed(self) -> None:
        if not (self._peer_closed or self._is_over):
            self._peer_closed = True
            if self._has_heartbeat:
                self.silent_s = self._loop.time() - self._heard_at
            self._set_timer(self.drain_timeout, self._end)
            self._read()

    def _end(self, linger: bool = False) -> None:
        """Close the connection.

        With `linger`, half-close and wait, so that a TCP reset does not discard our last frames.
        """
        if self._is_over:
            return
        self._is_over = self._reading_stopped = True
        self._reader.unread.clear()
        self._flush()
        self._timer.cancel()
        if not self._transport.is_closing():
            self._set_timer(CLOSING_S, self._transport.abort)
            if linger and self._transport.can_write_eof():
                self._transport.write_eof()
            else:
                self._transport.close()
        if self._task:
            self._task.cancel()
        self.on_close()

    def _set_timer(self, seconds: float, then: Callable[[], None]) -> None:
        self._timer.cancel()
        self._timer = self._loop.call_later(seconds, then)

    def _write(self, data: bytes) -> None:
        """Queue data. One pass of the loop makes one write, afterwards, which is faster."""
        if not self._is_over:
            if not self._unsent:
                self._loop.call_soon(self._flush)
            self._unsent.append(data)

    def _flush(self) -> None:
        data, self._unsent = b"".join(self._unsent), []
        if not data or self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self._transport.abort()  # it can resume
        else:
            self._transport.write(data)
            if self._has_heartbeat and len(data) > SLOW_BYTES_PER_S:
                self._pong_timed_from = self._loop.time() + len(data) / SLOW_BYTES_PER_S

    def _check_heartbeat(self) -> None:
        now = self._loop.time()
        if not self._is_pinged:
            self._write(frames.frame(frames.PING))
            self._is_pinged, self._pong_timed_from = True, max(now, self._pong_timed_from)
        is_reading = not (self._is_paused or self._reading_stopped)
        patience_s = URGENT_PONG_S if is_reading and self.is_urgent() else PING_S + PONG_S
        if (wait_s := self._pong_timed_from + patience_s - now) > 0:
            self._set_timer(min(wait_s + 0.01, BEAT_S), self._check_heartbeat)
        else:
            self._transport.abort()

    def _check_silence(self) -> None:
        wait_s = self._heard_at + PING_S - self._loop.time()
        if wait_s <= 0 and self._is_pinged and self.takes_pong:
            self._transport.abort()
            return
        if wait_s <= 0:
            self._write(frames.frame(frames.PING))
            self._is_pinged, wait_s = True, PONG_S if self.takes_pong else PING_S
        self._set_timer(wait_s + 0.01, self._check_silence)
