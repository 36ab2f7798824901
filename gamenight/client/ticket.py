"""A place in a game's queue."""

import asyncio
import math
from collections.abc import Callable

from gamenight.access.checks import Attempt, vet_guest
from gamenight.bus.requests import Request
from gamenight.core.codes import new_id, new_token
from gamenight.errors import error_for
from gamenight.protocol import addresses
from gamenight.protocol.base import Error, Message
from gamenight.protocol.commands import Leave
from gamenight.protocol.lobby import Dequeue, Enqueue, SeatLocation
from gamenight.protocol.table import Command

from .connection import Connection


class Ticket:
    def __init__(
        self,
        bus: Connection,
        game: str,
        name: str,
        on_wait: Callable[[SeatLocation], None],
        token: str | None = None,
        club: str = "",
    ) -> None:
        self.token = token or new_token()
        self._bus = bus
        self._enqueue = Enqueue(new_id(), self.token, name, game, club)
        self._on_wait = on_wait
        self._request: Request | None = None
        self._guess: Attempt | None = None
        self._code: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    async def wait(self) -> str:
        """Returns the code of the table at which the token has a seat."""
        self._guess = vet_guest(addresses.LOBBY, self._enqueue)
        self._bus.listeners[self._enqueue.id] = self._hear
        self._bus.on_reconnect[self._claim] = None
        self._claim()
        try:
            return await self._code
        finally:
            del self._bus.listeners[self._enqueue.id], self._bus.on_reconnect[self._claim]
            if self._request:
                self._bus.requests.cancel(self._request)

    def withdraw(self) -> None:
        """Leave the queue; or, if that comes too late, the table."""

        def leave_table(reply: Message) -> None:
            if isinstance(reply, SeatLocation) and reply.code:
                self._bus.request_nowait(
                    addresses.TABLE + reply.code, Command(new_id(), self.token, Leave())
                )

        self._bus.requests.send(addresses.LOBBY, Dequeue(self.token), leave_table)

    def _claim(self) -> None:
        if self._request is None:
            self._request = self._bus.requests.send(
                addresses.LOBBY, self._enqueue, self._answered, math.inf
            )

    def _answered(self, reply: Message) -> None:
        self._request = None
        if self._guess:
            self._guess.settle(reply)
            self._guess = None
        self._hear(reply)

    def _hear(self, message: Message) -> None:
        if self._code.done():
            return
        match message:
            case SeatLocation(code=str(code)):
                self._code.set_result(code)
            case SeatLocation():
                # The table may come later in the same frame, and then there is no wait.
                asyncio.get_running_loop().call_soon(self._tell_of_wait, message)
            case Error(code, text):
                self._code.set_exception(error_for(code, text))

    def _tell_of_wait(self, placed: SeatLocation) -> None:
        if not self._code.done():
            self._on_wait(placed)
