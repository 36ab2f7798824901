"""All that one process has open on the bus."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from gamenight.access.checks import Attempt, vet_guest
from gamenight.access.control import NEEDS_PASSWORD, WRONG_PASSWORD
from gamenight.bus.address import BusAddress
from gamenight.bus.connector import LOCKED_OUT
from gamenight.bus.link import Link
from gamenight.bus.requests import PATIENCE_S, Request, Requests
from gamenight.bus.subscriber import Subscriber
from gamenight.core.heartbeat import until_next_beat
from gamenight.errors import (
    Forbidden,
    GamenightError,
    InternalError,
    LimitExceeded,
    Unavailable,
    error_for,
)
from gamenight.protocol import codec
from gamenight.protocol.base import Error, Message
from gamenight.protocol.broker import Welcome
from gamenight.protocol.lobby import SeatLocation
from gamenight.protocol.table import Released, TableUpdate

T = TypeVar("T")
Reply = TypeVar("Reply", bound=Message)

CONNECT_S = 3.0
FAREWELL_S = 1.0
DRAIN_S = 5.0


class Connection:
    def __init__(
        self,
        address: BusAddress,
        role: str = "client",
        secret: bytes | None = None,
        client_secret: bytes | None = None,
    ):
        """`secret` is the services' key, and `client_secret` one for a server with a password."""
        self.address = address
        self.is_service = secret is not None
        secret = secret or client_secret
        self._has_key = secret is not None
        self.link = Link(address, self._on_message, self._on_welcome, role, secret)
        max_bytes = codec.MAX_FRAME_BYTES if self.is_service else codec.MAX_CLIENT_FRAME_BYTES
        self.requests = Requests(self.link, max_bytes)
        self.subscriber = Subscriber(address, secret)
        # Who hears what comes unasked: by the id of a join or an enqueue, and all the rest.
        self.listeners: dict[str, Callable[[Message], None]] = {}
        self.on_other: Callable[[Message], None] = _ignore
        # Soft state, to be told to the server again when it may have been lost.
        self.on_reconnect: dict[Callable[[], None], None] = {}
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(until_next_beat(), self._tick)

    async def wait_connected(self, within_s: float = CONNECT_S) -> None:
        give_up_at = time.monotonic() + within_s
        while not self.link.welcome:
            if self.link.refusal:
                raise self.link.refusal
            if self.link.auth_failure == LOCKED_OUT:
                raise LimitExceeded(
                    "Too many wrong passwords have come from your address. Try again in a minute."
                )
            if self.link.auth_failure:
                how = "Give it with --password or GAMENIGHT_PASSWORD."
                raise Forbidden(WRONG_PASSWORD if self._has_key else f"{NEEDS_PASSWORD} {how}")
            if time.monotonic() > give_up_at:
                raise Unavailable(
                    f"No server is running at {self.address.host}:{self.address.port}, "
                    "or it has another key. Start one with `gamenight serve`."
                )
            await asyncio.sleep(0.01)

    async def request(
        self, address: str, message: Message, kind: type[Reply], timeout: float = PATIENCE_S
    ) -> Reply:
        future: asyncio.Future[Message] = self._loop.create_future()
        request = self.send(address, message, partial(settle, future), timeout)
        try:
            reply = await future
        except asyncio.CancelledError:
            self.requests.cancel(request)
            raise
        if isinstance(reply, kind):
            return reply
        raise error_from_reply(reply)

    def send(
        self,
        address: str,
        message: Message,
        on_reply: Callable[[Message], None],
        timeout: float = PATIENCE_S,
    ) -> Request:
        """As `request`, with no task."""
        if guess := vet_guest(address, message):
            on_reply = partial(_settle_first, guess, on_reply)
        return self.requests.send(address, message, on_reply, timeout)

    def request_nowait(self, address: str, message: Message) -> None:
        """A request that is retried like any other, but whose answer nobody waits for."""
        self.requests.send(address, message, _ignore)

    async def finish(self) -> None:
        """Give parting requests a moment to be answered."""
        give_up_at = time.monotonic() + FAREWELL_S
        while self.link.is_up and not self.requests.are_answered and time.monotonic() < give_up_at:
            await asyncio.sleep(0.005)

    async def drain(self) -> None:
        """For a gateway that takes in no more: wait until what it has taken in is answered."""
        give_up_at, quiet_looks = time.monotonic() + DRAIN_S, 0
        # One answer may lead to another request, or wait for an update, so look more than once.
        while self.link.is_up and quiet_looks < 5 and time.monotonic() < give_up_at:
            await asyncio.sleep(0.005)
            quiet_looks = quiet_looks + 1 if self.requests.are_answered else 0

    def close(self) -> None:
        self._timer.cancel()
        self.subscriber.close()
        self.link.close()

    def _tick(self) -> None:
        self._timer = self._loop.call_later(until_next_beat(), self._tick)
        self.requests.expire(time.monotonic())
        if self.link.is_up:
            self.subscriber.repeat_quiet(time.monotonic())

    def _on_welcome(self, _: Welcome) -> None:
        self.requests.send_all_again()
        self.subscriber.mark_all_stale()
        for renew in list(self.on_reconnect):
            renew()

    def _on_message(self, _sender: str, ref: int, message: Message) -> None:
        if ref:
            self.requests.on_reply(ref, message)
        elif isinstance(message, (TableUpdate, Released)):
            self.listeners.get(message.hold or "", _ignore)(message)
        elif isinstance(message, SeatLocation):
            self.listeners.get(message.id or "", _ignore)(message)
        else:
            self.on_other(message)


def error_from_reply(reply: Message) -> GamenightError:
    """For a reply that is not of the kind expected."""
    if isinstance(reply, Error):
        return error_for(reply.code, reply.message)
    return InternalError(f"The server answered with an unexpected {type(reply).__name__}.")


def settle(future: asyncio.Future[T], result: T) -> None:
    if not future.done():  # else its task was cancelled
        future.set_result(result)


def _settle_first(guess: Attempt, on_reply: Callable[[Message], None], reply: Message) -> None:
    guess.settle(reply)
    on_reply(reply)


def _ignore(_: Message) -> None:
    pass
