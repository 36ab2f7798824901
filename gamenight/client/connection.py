"""A process's broker connection: requests, subscriptions and reconnection."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from gamenight.access.caller import SERVER, Caller
from gamenight.access.checks import Attempt, GatewayChecker
from gamenight.bus.link import Link
from gamenight.bus.requests import TIMEOUT_S, PendingRequest, PendingRequests
from gamenight.bus.subscriber import Subscriber
from gamenight.bus.transport import Transport
from gamenight.core.heartbeat import until_next_beat
from gamenight.errors import GamenightError, InternalError, Unavailable, error_for
from gamenight.protocol import OPERATIONS, codec
from gamenight.protocol.base import Done, Error, Message, Request
from gamenight.protocol.broker import Welcome
from gamenight.protocol.entity import EntityUpdate
from gamenight.protocol.lobby import SeatLocation
from gamenight.protocol.table import GroupedUpdates, Released, TableUpdate

from .player_watch import PlayerWatch

T = TypeVar("T")
OnMessage = Callable[[Message], None]

CONNECT_S = 3.0


class Connection:
    def __init__(
        self, transport: Transport, role: str = "client", checker: GatewayChecker | None = None
    ) -> None:
        """A gateway gives a `checker`, since the services trust whatever comes with its key."""
        self.address = transport.address
        self.is_service = transport.is_service
        self.link = Link(transport, self._on_message, self._on_welcome, role)
        max_bytes = codec.MAX_FRAME_BYTES if self.is_service else codec.MAX_CLIENT_FRAME_BYTES
        self.requests = PendingRequests(self.link, max_bytes)
        self.subscriber = Subscriber(transport)
        self.players = PlayerWatch(self.subscriber)
        # For what comes unasked: by the id of a join or an enqueue, and all the rest.
        self.listeners: dict[str, OnMessage] = {}
        self.on_other: OnMessage = _ignore
        # An ordered set of functions that tell the server again what it may have lost.
        self.on_reconnect: dict[Callable[[], None], None] = {}
        self._checker = checker
        self._loop = asyncio.get_running_loop()
        self._timer = self._loop.call_later(until_next_beat(), self._tick)

    async def wait_connected(self) -> None:
        """Raises the broker's refusal, or `Unavailable` if it does not answer."""
        give_up_at = time.monotonic() + CONNECT_S
        while not self.link.welcome:
            if self.link.refusal:
                raise self.link.refusal
            if time.monotonic() > give_up_at:
                raise Unavailable(
                    f"No server is running at {self.address.places}, "
                    "or it has another key. Start one with `gamenight serve`."
                )
            await asyncio.sleep(0.01)

    def check(self, caller: Caller, request: Request[Any], table: str = "") -> Attempt | None:
        """Check a request that will be sent later, or more than once. `send` does this itself."""
        return self._checker.check(caller, request, table) if self._checker else None

    def send(
        self,
        caller: Caller,
        request: Request[Any],
        on_reply: OnMessage,
        table: str = "",
        timeout: float = TIMEOUT_S,
    ) -> PendingRequest:
        """Send a request, for the lobby, the broker or a `table`, until it is answered."""
        if self._checker and (attempt := self._checker.check(caller, request, table)):
            on_reply = partial(_record_first, attempt, on_reply)
        return self.requests.send(OPERATIONS[type(request)].to + table, request, on_reply, timeout)

    def request_nowait(self, request: Request[Any], table: str) -> None:
        """Send a request of the process's own, and ignore the reply."""
        self.send(SERVER, request, _ignore, table)

    async def drain(self, timeout: float, idle_checks: int = 0) -> None:
        """Wait for all requests to be answered, and then for so many checks to find no new one."""
        give_up_at, idle = time.monotonic() + timeout, 0
        while self.link.is_up and time.monotonic() < give_up_at:
            idle = idle + 1 if self.requests.are_answered else 0
            if idle > idle_checks:
                return
            await asyncio.sleep(0.005)

    def close(self) -> None:
        self._timer.cancel()
        self.subscriber.close()
        self.link.close()

    def _tick(self) -> None:
        self._timer = self._loop.call_later(until_next_beat(), self._tick)
        self.requests.expire(time.monotonic())
        if self.link.is_up:
            self.subscriber.renew_idle(time.monotonic())

    def _on_welcome(self, _: Welcome) -> None:
        self.requests.send_all_again()
        self.subscriber.mark_all_stale()
        for renew in list(self.on_reconnect):
            renew()

    def _on_message(self, _sender: str, ref: int, message: Message) -> None:
        if isinstance(message, GroupedUpdates):
            for part in message.parts:
                update = part.to_update(message.shared, message.values)
                self.listeners.get(part.hold, _ignore)(update)
            if ref:
                self.requests.on_reply(ref, Done(message.done))
        elif ref:
            self.requests.on_reply(ref, message)
        elif isinstance(message, (TableUpdate, Released)):
            self.listeners.get(message.hold or "", _ignore)(message)
        elif isinstance(message, EntityUpdate):
            for hold in message.holds:
                self.listeners.get(hold, _ignore)(message)
        elif isinstance(message, SeatLocation):
            self.listeners.get(message.id or "", _ignore)(message)
        else:
            self.on_other(message)


def error_from_reply(reply: Message) -> GamenightError:
    """The error to raise for a reply that is not of the kind expected."""
    if isinstance(reply, Error):
        return error_for(reply.code, reply.message)
    return InternalError(f"The server answered with an unexpected {type(reply).__name__}.")


def resolve(future: asyncio.Future[T], result: T) -> None:
    if not future.done():  # else its task was cancelled
        future.set_result(result)


def _record_first(attempt: Attempt, on_reply: OnMessage, reply: Message) -> None:
    attempt.record_reply(reply)
    on_reply(reply)


def _ignore(_: Message) -> None:
    pass
