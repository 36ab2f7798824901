"""Makes requests, and takes seats, on behalf of one caller."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from msgspec import structs

from gamenight.access.caller import SERVER, Caller, Role
from gamenight.access.control import PASSWORD_VARIABLE
from gamenight.bus.address import BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import password_key
from gamenight.bus.requests import TIMEOUT_S
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.core import codes
from gamenight.core.codes import new_id, new_token, read_code
from gamenight.errors import Conflict, NotFound
from gamenight.protocol import OPERATIONS
from gamenight.protocol.base import Message, Reply, Request
from gamenight.protocol.lobby import CreateClub, Enqueue, Locate, SeatLocation
from gamenight.protocol.table import Create, Join, Watch

from .connection import Connection, error_from_reply, resolve
from .subscription import SeatSubscription, Subscription
from .ticket import Ticket
from .update import RawUpdate


@dataclass(frozen=True, slots=True)
class Requester:
    """A connection and a caller. Each method raises the server's refusal as a `GamenightError`.

    A caller that may have to repeat itself chooses the `token` of a new seat.
    """

    connection: Connection
    caller: Caller

    def named(self, name: str) -> "Requester":
        return Requester(self.connection, replace(self.caller, name=name))

    def at(self, address: str) -> "Requester":
        return Requester(self.connection, replace(self.caller, address=address))

    def in_club(self, code: str) -> "Requester":
        return Requester(
            self.connection, replace(self.caller, club=code and codes.read_club_code(code))
        )

    def unlimited(self) -> "Requester":
        """The same caller, for requests that the server makes up and that are no guesses."""
        return Requester(self.connection, replace(self.caller, role=Role.SERVICE))

    async def call(
        self, request: Request[Reply], table: str = "", timeout: float = TIMEOUT_S
    ) -> Reply:
        """Make a request and return its reply. One that names no club gets the caller's."""
        if getattr(request, "club", None) == "":
            request = structs.replace(request, club=self.caller.club)
        future: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        sent = self.connection.send(self.caller, request, partial(resolve, future), table, timeout)
        try:
            reply = await future
        finally:
            self.connection.requests.cancel(sent)
        if not isinstance(reply, OPERATIONS[type(request)].reply):
            raise error_from_reply(reply)
        return cast(Reply, reply)

    async def create_club(self, name: str) -> str:
        code = new_token()
        await self.call(CreateClub(code, name))
        return code

    async def peek(self, code: str, after: int | None = None) -> RawUpdate:
        """Get a table once, as a spectator sees it."""
        return RawUpdate.of(await self.call(Watch(after), read_code(code)))

    async def watch(self, code: str, after: int | None = None) -> Subscription:
        return await Subscription(self.connection, read_code(code), after).open(self.caller)

    async def open_seat(self, code: str, join: Join) -> SeatSubscription:
        return await SeatSubscription(self.connection, code, join).open(self.caller)

    async def create(
        self, game: str, options: Mapping[str, Any], listed: bool, token: str = "", id: str = ""
    ) -> SeatSubscription:
        token, id, name, club = (
            token or new_token(),
            id or new_id(),
            self.caller.name,
            self.caller.club,
        )
        create = Create(
            id, token, name, 0, game=game, options={**options}, listed=listed, club=club
        )
        return await self.open_seat(codes.derive_code(f"{id}{token}".encode()), create)

    async def join(self, code: str, token: str = "") -> SeatSubscription:
        """Sit down at a table. If its players have gone on to their next one, follow them."""
        code, token = read_code(code), token or new_token()
        while True:
            try:
                return await self.open_seat(code, Join(new_id(), token, self.caller.name, after=0))
            except Conflict:
                if not (code := (await self.peek(code)).table.next or ""):
                    raise

    async def rejoin(self, token: str, after: int | None = None) -> SeatSubscription:
        token = codes.read_token(token) or token
        location = await self.call(Locate(token.ljust(12)))
        if location.code is None:
            raise NotFound("No seat has that rejoin code.")
        return await self.open_seat(location.code, Join(new_id(), token, after=after))

    async def queue(
        self, game: str, on_wait: Callable[[SeatLocation], None] = lambda _: None, token: str = ""
    ) -> SeatSubscription:
        """Wait for opponents. Cancelling it leaves the queue."""
        enqueue = Enqueue(new_id(), token or new_token(), self.caller.name, game, self.caller.club)
        ticket = Ticket(self.connection, enqueue, on_wait)
        try:
            return await self.join(await ticket.wait(self.caller), enqueue.token)
        except BaseException:
            ticket.withdraw()
            raise


@asynccontextmanager
async def open_requester(
    url: str | None, folder: DataDir, password: str | None = None, as_operator: bool = False
) -> AsyncIterator[Requester]:
    """Connect to the server at a bus URL, or else to the one that uses the folder."""
    address = BusAddress.parse(url) if url else folder.bus()
    password = password or os.environ.get(PASSWORD_VARIABLE)
    key = folder.keys(create=False).service if as_operator else folder.local_key(address)
    key = key or (password_key(password, address.key) if password else None)
    with closing(Connection(ZmqTransport(address, key, as_operator))) as connection:
        await connection.wait_connected()
        try:
            yield Requester(connection, SERVER if as_operator else Caller(Role.CLIENT))
        finally:
            await connection.drain(timeout=1)
