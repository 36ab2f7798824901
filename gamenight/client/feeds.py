"""Following a table. After a gap or a new connection, what was missed comes once and in order."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, Self

from gamenight.access.checks import Attempt, vet_guest
from gamenight.bus.requests import PATIENCE_S, Request
from gamenight.core.codes import new_id
from gamenight.errors import (
    Conflict,
    GamenightError,
    InternalError,
    Invalid,
    Unavailable,
    error_for,
)
from gamenight.protocol import addresses, commands
from gamenight.protocol.base import Done, Error, Message
from gamenight.protocol.broker import Beat
from gamenight.protocol.table import Command, Create, Detach, Join, Released, TableUpdate, Watch

from .connection import Connection, error_from_reply, settle
from .update import Update

Then = Callable[[GamenightError | None], None]


class Feed:
    """A spectator's updates. Iterate over it until the game ends.

    Updates that come while the loop's body runs are handed over as one, with all their events,
    so the view is never stale.
    """

    latest: Update

    def __init__(self, bus: Connection, code: str, after: int | None) -> None:
        self.code = code
        self._bus = bus
        self._address = addresses.TABLE + code
        self._seq = after
        self._is_open = self._is_closed = False
        self._error: GamenightError | None = None
        self._subscribes = True
        self._subscription_is_live = False
        self._published: dict[int, TableUpdate] = {}  # ahead of their turn
        self._syncing: Request | None = None
        self._guess: Attempt | None = None
        self._unread: Update | None = None
        self._seen: int | None = None
        self._waiters: list[Callable[[], None]] = []  # to call at the next update
        self._on_update: Callable[[Update], None] | None = None  # else updates are kept unread
        self._on_close: Then | None = None

    async def __aiter__(self) -> AsyncIterator[Update]:
        while True:
            await self._until(lambda: self._unread is not None)
            update, self._unread = self._unread, None
            if update is None:
                if self._error:
                    raise self._error
                return
            self._seen = update.seq
            yield update
            if update.table.result:
                return

    def close(self) -> None:
        """Stop following. A seat is kept, as after a dropped line."""
        self._shut(None)

    # For gateways, which need no task for each follower

    def _listen(self, on_update: Callable[[Update], None], on_close: Then) -> None:
        self._on_update, self._on_close = on_update, on_close
        unread, self._unread = self._unread, None
        if unread:
            on_update(unread)
        if self._is_closed and self._on_close is not None:  # the update may have muted it
            self._on_close(self._error)

    def _mute(self) -> None:
        self._on_update = self._on_close = None

    async def _open(self) -> Self:
        try:
            self._guess = vet_guest(self._address, self._snapshot_request())
        except GamenightError as error:
            self._shut(error)
            raise
        self._bus.on_reconnect[self._renew] = None
        if self._subscribes:
            self._bus.subscriber.listen(self._address, self._hear_published)
        else:
            self._sync()
        try:
            # A request times out by itself, but it is made only once a subscription is live.
            async with asyncio.timeout(PATIENCE_S + 2) if self._subscribes else nullcontext():
                await self._until(lambda: self._is_open)
        except TimeoutError:
            self._shut(Unavailable("The server does not answer."))
        except asyncio.CancelledError:
            self.close()
            raise
        if self._error and not self._is_open:
            raise self._error
        return self

    # Keeping up

    def _snapshot_request(self) -> Message:
        return Watch(self._seq)

    def _public_seq(self) -> int:
        return self._seq or 0

    def _renew(self) -> None:
        self._subscription_is_live = False
        if not (self._subscribes or self._syncing):
            self._sync()

    def _sync(self) -> None:
        if self._syncing:
            self._bus.requests.cancel(self._syncing)
        timeout = math.inf if self._is_open else PATIENCE_S
        request = self._snapshot_request()
        try:
            self._syncing = self._bus.requests.send(self._address, request, self._synced, timeout)
        except Invalid as error:
            self._shut(error)

    def _synced(self, reply: Message) -> None:
        self._syncing = None
        if self._guess and not self._is_open:
            self._guess.settle(reply)
        if isinstance(reply, TableUpdate):
            is_news = not self._is_open or reply.seq != self._seq
            self._accept(reply, reply.events, notify=is_news)
            self._advance()
        elif isinstance(reply, Error):
            self._shut(error_for(reply.code, reply.message))
        else:
            self._shut(InternalError("The server sent something other than the table."))

    def _hear_published(self, message: Message) -> None:
        if isinstance(message, TableUpdate):
            self._published[message.seq] = message
        if not self._subscription_is_live:
            self._subscription_is_live = True
            self._sync()
        elif isinstance(message, Beat):
            lost = message.seq > self._public_seq() and message.seq not in self._published
            if lost and not self._syncing:
                self._sync()
        else:
            self._advance()

    def _advance(self) -> None:
        while not (self._syncing or self._is_closed):
            if delta := self._published.pop(self._public_seq() + 1, None):
                self._accept(delta, delta.events)
            elif self._published and self._drop_old_published():
                self._sync()
            else:
                return

    def _drop_old_published(self) -> bool:
        """Returns whether any are left."""
        seq = self._public_seq()
        self._published = {n: delta for n, delta in self._published.items() if n > seq}
        return bool(self._published)

    def _accept(self, delta: TableUpdate, events: list[Any], notify: bool = True) -> None:
        self._seq, self._is_open = delta.seq, True
        self.latest = update = Update(delta, delta.table or self.latest.table, events)
        if notify and self._on_update:
            self._on_update(update)
        elif notify:
            self._unread = update._after(self._unread) if self._unread else update
        if self._waiters:
            self._wake()

    def _shut(self, error: GamenightError | None) -> None:
        if self._is_closed:
            return
        self._is_closed, self._error = True, error
        self._bus.on_reconnect.pop(self._renew, None)
        self._bus.subscriber.stop_listening(self._address, self._hear_published)
        if self._syncing:
            self._bus.requests.cancel(self._syncing)
        self._wake()
        if self._on_close:
            self._on_close(error)

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not (condition() or self._is_closed):
            woken = asyncio.get_running_loop().create_future()
            self._waiters.append(partial(settle, woken, None))
            await woken

    def _wake(self) -> None:
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            waiter()


class Seat(Feed):
    """A player's updates and commands. A command returns once it is on the server's disk."""

    def __init__(self, bus: Connection, code: str, join: Join, subscribes: bool = False) -> None:
        super().__init__(bus, code, join.after)
        self.token = join.token  # the rejoin code: whoever has it has the seat
        self._join = join
        self._has_left = False
        # A gateway holds thousands of seats, and has their public events sent along with their
        # views, all in one frame. Other clients get them by subscription.
        self._subscribes = subscribes or not bus.is_service
        self._own: list[TableUpdate] = []  # waiting for the public updates that they follow
        bus.listeners[join.id] = self._hear_own

    async def act(self, action: object) -> None:
        """Make a move. It is refused with `LateMove` if the turn that you last saw is over."""
        await self._do(commands.Move(action, self._seq if self._seen is None else self._seen))
        self._seen = None

    async def say(self, text: str) -> None:
        await self._do(commands.Say(text))

    async def start(self) -> None:
        """For the host. A table that is full starts by itself."""
        await self._do(commands.Start())

    async def add_bot(self, strategy: str, replace: str | None = None) -> None:
        """For the host: seat a house bot, or have one stand in for a player who is offline."""
        await self._do(commands.AddBot(strategy, replace))

    async def leave(self) -> None:
        """Give up the seat, and with it a game that is under way."""
        if not self._is_closed:
            await self._do(commands.Leave())
            self._has_left = True
            self._shut(None)

    async def rematch(self) -> "Seat":
        """Ask to play again, and wait for the others. Returns the seat at the new table."""
        if not self.latest.table.next:
            await self._do(commands.Rematch())

        def is_settled() -> bool:
            table = self.latest.table
            return bool(table.next) or sum(not player.left for player in table.players) < 2

        await self._until(is_settled)
        return await self._go_on()

    def close(self) -> None:
        if not self._is_closed:
            self._bus.request_nowait(self._address, Detach(self.token, self._join.id))
            self._shut(None)

    def _abandon(self) -> None:
        """Leave, without waiting to hear that it is done."""
        self._bus.request_nowait(self._address, Command(new_id(), self.token, commands.Leave()))
        self._shut(None)

    async def _go_on(self) -> "Seat":
        table, seat = self.latest.table, self.latest.seat
        if table.next is None or seat is None:
            raise self._error or Conflict("There is nobody left to play again with.")
        self.close()
        join = Join(new_id(), self.token, table.players[seat].name, after=0)
        return await Seat(self._bus, table.next, join)._open()

    async def _do(self, command: commands.AnyCommand, id: str | None = None) -> None:
        outcome: asyncio.Future[GamenightError | None] = asyncio.get_running_loop().create_future()
        request = self._send(command, id, partial(settle, outcome))
        try:
            if error := await outcome:
                raise error
        finally:
            self._bus.requests.cancel(request)

    def _send(self, command: commands.AnyCommand, id: str | None, then: Then) -> Request:
        """`then` is called on a refusal, or once the update that shows the command has come."""
        request = Command(id or new_id(), self.token, command)
        return self._bus.send(self._address, request, partial(self._answered, then))

    def _answered(self, then: Then, reply: Message) -> None:
        if not isinstance(reply, Done):
            then(error_from_reply(reply))
        elif (self._seq or 0) >= reply.seq or self._is_closed:
            then(None)
        else:
            self._waiters.append(partial(self._answered, then, reply))

    def _snapshot_request(self) -> Message:
        self._own.clear()
        join = self._join
        common = (join.id, join.token, join.name, self._seq, not self._subscribes)
        if isinstance(join, Create) and not self._is_open:
            return Create(
                *common, game=join.game, options=join.options, listed=join.listed, club=join.club
            )
        return Join(*common)

    def _public_seq(self) -> int:
        return (self.latest._delta.follows or 0) if self._is_open else 0

    def _hear_own(self, message: Message) -> None:
        if isinstance(message, Released):
            if message.code == Unavailable.code or self._own or self._syncing:
                self._sync()
            else:
                self._shut(error_for(message.code, message.message))
        elif (
            isinstance(message, TableUpdate) and not self._syncing
        ):  # else the snapshot will cover it
            self._own.append(message)
            self._advance()

    def _advance(self) -> None:
        while self._own and not self._is_closed:
            delta, events = self._own[0], self._own[0].events
            if delta.seq != (self._seq or 0) + 1:
                self._sync()
                return
            if self._subscribes and (follows := delta.follows or 0) > self._public_seq():
                if follows not in self._published:
                    if self._drop_old_published():
                        self._sync()
                    return
                events = self._published.pop(follows).events + events
            self._accept(self._own.pop(0), events)
        if self._published:
            self._drop_old_published()

    def _accept(self, delta: TableUpdate, events: list[Any], notify: bool = True) -> None:
        if delta.table and delta.seat is not None:
            self._has_left = delta.table.players[delta.seat].left
        super()._accept(delta, events, notify)
        if self._has_left:
            self._shut(None)

    def _shut(self, error: GamenightError | None) -> None:
        self._bus.listeners.pop(self._join.id, None)
        super()._shut(error)
