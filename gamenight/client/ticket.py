"""A place in a game's queue."""

import asyncio
import math
from collections.abc import Callable

from gamenight.access.caller import SERVER, Caller
from gamenight.bus.requests import PendingRequest
from gamenight.core.codes import new_id
from gamenight.errors import error_for
from gamenight.protocol.base import Error, Message
from gamenight.protocol.commands import Leave
from gamenight.protocol.lobby import Dequeue, Enqueue, SeatLocation
from gamenight.protocol.table import SeatCommand

from .connection import Connection


class Ticket:
    """Waits in a queue, and claims its place again after each reconnection."""

    def __init__(
        self, connection: Connection, enqueue: Enqueue, on_wait: Callable[[SeatLocation], None]
    ) -> None:
        self._connection = connection
        self._enqueue = enqueue
        self._on_wait = on_wait
        self._request: PendingRequest | None = None
        self._code: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    async def wait(self, caller: Caller) -> str:
        """Return the code of the table at which the token has a seat, once there is one."""
        connection = self._connection
        self._claim(caller)
        connection.listeners[self._enqueue.id] = self._on_message
        connection.on_reconnect[self._claim] = None
        try:
            return await self._code
        finally:
            del connection.listeners[self._enqueue.id], connection.on_reconnect[self._claim]
            if self._request:
                connection.requests.cancel(self._request)

    def withdraw(self) -> None:
        """Leave the queue; or, if that comes too late, the table."""
        token = self._enqueue.token

        def leave_table(reply: Message) -> None:
            if isinstance(reply, SeatLocation) and reply.code:
                self._connection.request_nowait(SeatCommand(new_id(), token, Leave()), reply.code)

        self._connection.send(SERVER, Dequeue(token), leave_table)

    def _claim(self, caller: Caller = SERVER) -> None:
        if self._request is None:
            send = self._connection.send
            self._request = send(caller, self._enqueue, self._on_reply, timeout=math.inf)

    def _on_reply(self, reply: Message) -> None:
        self._request = None
        self._on_message(reply)

    def _on_message(self, message: Message) -> None:
        if self._code.done():
            return
        match message:
            case SeatLocation(code=str(code)):
                self._code.set_result(code)
            case SeatLocation():
                # The table may come later in the same frame, and then there is no wait.
                asyncio.get_running_loop().call_soon(self._report_wait, message)
            case Error(code, text):
                self._code.set_exception(error_for(code, text))

    def _report_wait(self, location: SeatLocation) -> None:
        if not self._code.done():
            self._on_wait(location)
