"""Keeps up with an entity, such as a room. After any crash it catches up, and misses no event."""

import asyncio
import math
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

import msgspec

from gamenight.access.caller import SERVER, Caller
from gamenight.bus.requests import TIMEOUT_S, PendingRequest
from gamenight.core.codes import new_id
from gamenight.errors import GamenightError, Unavailable, error_for
from gamenight.protocol.base import Message
from gamenight.protocol.entity import EntityUpdate, Follow, Unfollow
from gamenight.protocol.table import Released

from .connection import Connection, error_from_reply, resolve

State = TypeVar("State")
Event = TypeVar("Event")


class EntitySubscription(Generic[State, Event]):
    """An entity's state and its events. Until it has a listener, the events are kept."""

    state: State

    def __init__(
        self, connection: Connection, address: str, types: tuple[type[State], type[Event]]
    ) -> None:
        self._connection = connection
        self._address = address
        self._types = types
        self._follow = Follow(new_id())
        self._seq = 0
        self._unread: list[Event] = []
        self._syncing: PendingRequest | None = None
        self._opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._is_closed = False
        self._error: GamenightError | None = None
        self._on_update: Callable[[State | None, list[Event]], None] | None = None
        self._on_close: Callable[[GamenightError], None] | None = None

    async def open(self, caller: Caller, invitation: str = "") -> Self:
        """Follow it as the caller's player, or with an invitation as nobody. Raises the refusal."""
        device = "" if invitation else caller.key
        self._follow = Follow(self._follow.id, 0, invitation, device)
        try:
            self._sync(caller, TIMEOUT_S)
            self._connection.listeners[self._follow.id] = self._on_message
            self._connection.on_reconnect[self._sync] = None
            await self._opened
        except BaseException:
            self.close()
            raise
        if self._error:
            raise self._error
        return self

    def set_listener(
        self,
        on_update: Callable[[State | None, list[Event]], None],
        on_close: Callable[[GamenightError], None],
    ) -> None:
        """`on_update` gets the state now and whenever it changes, and otherwise None."""
        self._on_update, self._on_close = on_update, on_close
        unread, self._unread = self._unread, []
        on_update(self.state, unread)
        if self._error:
            on_close(self._error)

    def close(self, is_going: bool = False) -> None:
        """Stop following. Unless `is_going`, it looks like a connection that may come back."""
        if not self._is_closed:
            self._connection.request_nowait(Unfollow(self._follow.id, is_going), self._address)
            self._stop()

    def _sync(self, caller: Caller = SERVER, timeout: float = math.inf) -> None:
        if not (self._syncing or self._is_closed):  # one under way is sent again by itself
            follow = msgspec.structs.replace(self._follow, after=self._seq)
            send = self._connection.send
            self._syncing = send(caller, follow, self._on_reply, self._address, timeout)

    def _on_reply(self, reply: Message) -> None:
        self._syncing = None
        if isinstance(reply, EntityUpdate):
            self._seq = min(self._seq, reply.seq)  # the store may have been restored
            self._accept(reply)
        else:
            self._fail(error_from_reply(reply))
        resolve(self._opened, None)

    def _on_message(self, message: Message) -> None:
        if self._syncing:
            return  # the reply covers it
        if isinstance(message, EntityUpdate):
            self._accept(message)
        elif isinstance(message, Released) and message.code == Unavailable.code:
            self._sync()
        elif isinstance(message, Released):
            self._fail(error_for(message.code, message.message))

    def _accept(self, update: EntityUpdate) -> None:
        state_type, event_type = self._types
        new: list[Any] = update.events[self._seq - update.seq :] if update.seq > self._seq else []
        events, self._seq = [msgspec.convert(event, event_type) for event in new], update.seq
        state = None if update.state is None else msgspec.convert(update.state, state_type)
        if state is None or state == getattr(self, "state", None):
            state = None
        else:
            self.state = state
        if self._on_update is None:
            self._unread += events
        elif state is not None or events:
            self._on_update(state, events)

    def _fail(self, error: GamenightError) -> None:
        self._error = error
        self._stop()
        if self._on_close:
            self._on_close(error)

    def _stop(self) -> None:
        self._is_closed = True
        self._connection.listeners.pop(self._follow.id, None)
        self._connection.on_reconnect.pop(self._sync, None)
        if self._syncing:
            self._connection.requests.cancel(self._syncing)
