"""Requests that are sent again until they are answered."""

import asyncio
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass

from gamenight.errors import Invalid, LimitExceeded, Unavailable
from gamenight.protocol import codec
from gamenight.protocol.base import Error, Message

from .link import Link

RETRY_S = 0.25
TIMEOUT_S = 15.0


@dataclass(slots=True, eq=False)
class PendingRequest:
    address: str
    body: bytes
    on_reply: Callable[[Message], None]
    expires_at: float
    ref: int = 0
    last_error: str = "The server does not answer."


class PendingRequests:
    """Retries requests. Each try has its own ref, so the reply to an earlier one is ignored."""

    def __init__(self, link: Link, max_bytes: int = codec.MAX_FRAME_BYTES) -> None:
        self._max_bytes = max_bytes
        self._link = link
        self._refs = itertools.count(1)
        self._by_ref: dict[int, PendingRequest] = {}
        self._open: dict[PendingRequest, None] = {}  # in the order in which they were made

    def send(
        self,
        address: str,
        message: Message,
        on_reply: Callable[[Message], None],
        timeout: float = TIMEOUT_S,
    ) -> PendingRequest:
        try:
            body = codec.encode(message)
        except (OverflowError, RecursionError, UnicodeError) as error:
            raise Invalid(f"That cannot be sent: {error!s:.100}.") from None
        if len(body) > self._max_bytes - 1024:
            raise LimitExceeded(f"A message may have {self._max_bytes // 2**20} MiB at most.")
        request = PendingRequest(address, body, on_reply, time.monotonic() + timeout)
        self._open[request] = None
        self._transmit(request)
        return request

    @property
    def are_answered(self) -> bool:
        return not self._open

    def cancel(self, request: PendingRequest) -> None:
        self._open.pop(request, None)
        self._by_ref.pop(request.ref, None)

    def on_reply(self, ref: int, reply: Message) -> None:
        request = self._by_ref.get(ref)
        if request is None:
            return
        if isinstance(reply, Error) and reply.code == Unavailable.code:
            request.last_error = reply.message
            asyncio.get_running_loop().call_later(RETRY_S, self._retry, ref)
        else:
            self.cancel(request)
            request.on_reply(reply)

    def send_all_again(self) -> None:
        for request in self._open:
            self._transmit(request)

    def expire(self, now: float) -> None:
        for request in [request for request in self._open if request.expires_at <= now]:
            if request in self._open:
                self.cancel(request)
                request.on_reply(Error(Unavailable.code, request.last_error))

    def _retry(self, ref: int) -> None:
        if request := self._by_ref.get(ref):
            self._transmit(request)

    def _transmit(self, request: PendingRequest) -> None:
        self._by_ref.pop(request.ref, None)
        request.ref = next(self._refs)
        self._by_ref[request.ref] = request
        if self._link.welcome:
            self._link.send_items([(request.address, request.ref, request.body)])
