"""Keeps up with a table. After a gap or a reconnection, what was missed comes once, in order."""

import asyncio
import math
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, Self

from msgspec import structs

from gamenight.access.caller import SERVER, Caller
from gamenight.access.checks import Attempt
from gamenight.bus.requests import TIMEOUT_S, PendingRequest
from gamenight.core.codes import new_id
from gamenight.errors import Conflict, GamenightError, Invalid, Unavailable, error_for
from gamenight.protocol import addresses
from gamenight.protocol.base import Command, Done, Message
from gamenight.protocol.broker import Beat
from gamenight.protocol.commands import Leave
from gamenight.protocol.table import Detach, Join, Released, SeatCommand, TableUpdate, Watch

from .connection import Connection, error_from_reply, resolve
from .update import RawUpdate

OnDone = Callable[[GamenightError | None], None]


class Subscription:
    """A spectator's updates: a snapshot, and then what is published.

    They go to a listener, which needs no task. Without one they are merged, for `next_update`.
    """

    latest: RawUpdate

    def __init__(self, connection: Connection, code: str, after: int | None) -> None:
        self.code = code
        self._connection = connection
        self._topic = addresses.TABLE + code
        self._seq = after
        self._public_seq = after or 0  # the last public update that `latest` covers
        self._is_open = self._is_closed = False
        self._error: GamenightError | None = None
        self._uses_topic = True
        self._topic_is_live = False
        self._published: dict[int, TableUpdate] = {}  # ahead of their turn
        self._syncing: PendingRequest | None = None
        self._attempt: Attempt | None = None
        self._unread: RawUpdate | None = None
        self._waiters: list[Callable[[], None]] = []  # to call at the next update
        self._on_update: Callable[[RawUpdate], None] | None = None
        self._on_close: OnDone | None = None

    async def open(self, caller: Caller) -> Self:
        """Wait for the first update. Raises the table's refusal."""
        try:
            self._attempt = self._connection.check(caller, self._snapshot_request(), self.code)
            self._connection.on_reconnect[self._on_reconnect] = None
            if self._uses_topic:
                self._connection.subscriber.listen(self._topic, self._on_published)
            else:
                self._sync()
        except GamenightError as error:
            self._close(error)
            raise
        try:
            # A request times out by itself, but it is made only once the topic is live.
            async with asyncio.timeout(TIMEOUT_S + 2) if self._uses_topic else nullcontext():
                await self.wait_until(lambda: self._is_open)
        except TimeoutError:
            self._close(Unavailable("The server does not answer."))
        except asyncio.CancelledError:
            self.close()
            raise
        if self._error and not self._is_open:
            raise self._error
        return self

    def close(self) -> None:
        self._close(None)

    def set_listener(self, on_update: Callable[[RawUpdate], None], on_close: OnDone) -> None:
        self._on_update, self._on_close = on_update, on_close
        unread, self._unread = self._unread, None
        if unread:
            on_update(unread)
        if self._is_closed and self._on_close is not None:  # the update may have removed it
            self._on_close(self._error)

    def remove_listener(self) -> None:
        self._on_update = self._on_close = None

    async def next_update(self) -> RawUpdate | None:
        """Wait for news. Once it is closed, returns None or raises the error that closed it."""
        await self.wait_until(lambda: self._unread is not None)
        update, self._unread = self._unread, None
        if update is None and self._error:
            raise self._error
        return update

    async def wait_until(self, condition: Callable[[], bool]) -> None:
        """Wait for an update that makes the condition true, or for the subscription to close."""
        while not (condition() or self._is_closed):
            woken = asyncio.get_running_loop().create_future()
            self._waiters.append(partial(resolve, woken, None))
            await woken

    def request_since(self, after: int | None) -> Watch | Join:
        """The request for this audience's view, with the events since an update."""
        return Watch(after)

    def _snapshot_request(self) -> Watch | Join:
        return self.request_since(self._seq)

    def _on_reconnect(self) -> None:
        self._topic_is_live = False
        if not (self._uses_topic or self._syncing):
            self._sync()

    def _sync(self) -> None:
        if self._syncing:
            self._connection.requests.cancel(self._syncing)
        request, timeout = self._snapshot_request(), math.inf if self._is_open else TIMEOUT_S
        try:
            self._syncing = self._connection.send(
                SERVER, request, self._on_snapshot, self.code, timeout
            )
        except Invalid as error:
            self._close(error)

    def _on_snapshot(self, reply: Message) -> None:
        self._syncing = None
        if self._attempt and not self._is_open:
            self._attempt.record_reply(reply)
        if isinstance(reply, TableUpdate):
            self._accept(reply, reply.events, is_news=not self._is_open or reply.seq != self._seq)
            self._advance()
        else:
            self._close(error_from_reply(reply))

    def _on_published(self, message: Message) -> None:
        if isinstance(message, TableUpdate):
            self._published[message.seq] = message
        if not self._topic_is_live or isinstance(message, Released):  # the snapshot will say why
            self._topic_is_live = True
            self._sync()
        elif isinstance(message, Beat):
            lost = message.seq > self._public_seq and message.seq not in self._published
            if lost and not self._syncing:
                self._sync()
        else:
            self._advance()

    def _advance(self) -> None:
        """Accept the updates whose turn has come. At a gap, ask for a snapshot."""
        while not (self._syncing or self._is_closed):
            if message := self._published.pop(self._public_seq + 1, None):
                self._accept(message, message.events)
            elif self._published and self._drop_old_published():
                self._sync()
            else:
                return

    def _drop_old_published(self) -> bool:
        """Forget the published updates that `latest` covers. Returns whether any are left."""
        self._published = {n: each for n, each in self._published.items() if n > self._public_seq}
        return bool(self._published)

    def _accept(self, message: TableUpdate, events: list[Any], is_news: bool = True) -> None:
        last = self.latest if self._is_open else None
        self._seq, self._is_open = message.seq, True
        self._public_seq = message.seq if message.follows is None else message.follows
        self.latest = update = RawUpdate.of(message, last, events)
        if is_news and self._on_update:
            self._on_update(update)
        elif is_news and self._unread:
            self._unread = structs.replace(update, events=self._unread.events + events)
        elif is_news:
            self._unread = update
        if self._waiters:
            self._wake()

    def _close(self, error: GamenightError | None) -> None:
        if self._is_closed:
            return
        self._is_closed, self._error = True, error
        self._connection.on_reconnect.pop(self._on_reconnect, None)
        self._connection.subscriber.stop_listening(self._topic, self._on_published)
        if self._syncing:
            self._connection.requests.cancel(self._syncing)
        self._wake()
        if self._on_close:
            self._on_close(error)

    def _wake(self) -> None:
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            waiter()


class SeatSubscription(Subscription):
    """A seat's updates, and its commands."""

    def __init__(
        self, connection: Connection, code: str, join: Join, uses_topic: bool = False
    ) -> None:
        super().__init__(connection, code, join.after)
        self.token = join.token
        self.has_left = False
        self._join = join
        self._key = ""  # that its commands need, if the token is not the seat's
        self._public_seq = 0
        # A gateway holds thousands of seats, and has their public events sent along with their
        # views, in one message for each table. Other clients get them from the table's topic.
        self._uses_topic = uses_topic or not connection.is_service
        self._own: list[TableUpdate] = []  # waiting for the public updates that they follow
        connection.listeners[join.id] = self._on_own

    @property
    def rejoin_code(self) -> str:
        """Empty for a player's seat that this device has only by its key."""
        return "" if self._key else self.token

    def send(self, caller: Caller, command: Command, id: str, on_done: OnDone) -> PendingRequest:
        """Send a command. `on_done` is called on a refusal, or after the update that shows it."""
        request = SeatCommand(id or new_id(), self.token, command, self._key)
        return self._connection.send(caller, request, partial(self._on_reply, on_done), self.code)

    async def call(self, caller: Caller, command: Command, id: str = "") -> None:
        """Send a command and wait for the update that shows it. Raises the table's refusal."""
        outcome: asyncio.Future[GamenightError | None] = asyncio.get_running_loop().create_future()
        request = self.send(caller, command, id, partial(resolve, outcome))
        try:
            if error := await outcome:
                raise error
        finally:
            self._connection.requests.cancel(request)

    async def leave(self, caller: Caller) -> None:
        if not self._is_closed:
            await self.call(caller, Leave())
            self.has_left = True
            self._close(None)

    def leave_nowait(self) -> None:
        self._connection.request_nowait(
            SeatCommand(new_id(), self.token, Leave(), self._key), self.code
        )
        self._close(None)

    def close(self, silent_s: float | None = None) -> None:
        """Disconnect, and keep the seat. `silent_s` says that the player's link has failed."""
        if not self._is_closed:
            detach = Detach(self.token, self._join.id, self._key, silent_s)
            self._connection.request_nowait(detach, self.code)
            self._close(None)

    async def join_next_table(self) -> "SeatSubscription":
        """Move to the table of the rematch. Raises `Conflict` if there is none."""
        table, seat = self.latest.table, self.latest.seat
        if table.next is None or seat is None:
            raise self._error or Conflict("There is nobody left to play again with.")
        self.close()
        name, key = table.players[seat].name, self._join.device
        join = Join(new_id(), self.token, name, 0, device=key, member_of=self._join.member_of)
        join = structs.replace(join, hidden=self._join.hidden)
        return await SeatSubscription(self._connection, table.next, join).open(SERVER)

    def request_since(self, after: int | None) -> Join:
        join = self._join
        name = "" if join.device else join.name  # or a player who lost the seat would get another
        return self._with_delivery(
            Join(join.id, self.token, name, after, device=join.device, hidden=join.hidden)
        )

    def set_hidden(self, hidden: bool) -> None:
        """Say that nobody is looking at this connection, or that someone is again."""
        if hidden != self._join.hidden:
            self._join = structs.replace(self._join, hidden=hidden)
            table, seat = self.latest.table, self.latest.seat
            is_players = seat is not None and table.players[seat].id
            if is_players and table.status != "over" and not self._is_closed:
                self._sync()

    def _snapshot_request(self) -> Join:
        self._own.clear()
        if self._is_open:
            return self.request_since(self._seq)
        return self._with_delivery(self._join)  # it may create

    def _with_delivery(self, join: Join) -> Join:
        is_direct = not self._uses_topic
        return structs.replace(join, public_events=is_direct, grouped=is_direct)

    def _on_snapshot(self, reply: Message) -> None:
        if isinstance(reply, TableUpdate):
            self._key = self._join.device if reply.by_key else ""
        super()._on_snapshot(reply)

    def _on_reply(self, on_done: OnDone, reply: Message) -> None:
        if not isinstance(reply, Done):
            on_done(error_from_reply(reply))
        elif (self._seq or 0) >= reply.seq or self._is_closed:
            on_done(None)
        else:
            self._waiters.append(partial(self._on_reply, on_done, reply))

    def _on_own(self, message: Message) -> None:
        if isinstance(message, Released):
            if message.code == Unavailable.code or self._own or self._syncing:
                self._sync()
            else:
                self._close(error_for(message.code, message.message))
        elif isinstance(message, TableUpdate) and not self._syncing:  # else the snapshot covers it
            self._own.append(message)
            self._advance()

    def _advance(self) -> None:
        while self._own and not self._is_closed:
            message, events = self._own[0], self._own[0].events
            if message.seq != (self._seq or 0) + 1:
                self._sync()
                return
            if self._uses_topic and (follows := message.follows or 0) > self._public_seq:
                if follows not in self._published:
                    if self._drop_old_published():
                        self._sync()
                    return
                events = self._published.pop(follows).events + events
            self._accept(self._own.pop(0), events)
        if self._published:
            self._drop_old_published()

    def _accept(self, message: TableUpdate, events: list[Any], is_news: bool = True) -> None:
        if message.table and message.seat is not None:
            self.has_left = message.table.players[message.seat].left
        super()._accept(message, events, is_news)
        if self.has_left:
            self._close(None)

    def _close(self, error: GamenightError | None) -> None:
        self._connection.listeners.pop(self._join.id, None)
        super()._close(error)
