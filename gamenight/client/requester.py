"""Makes requests, and takes seats, on behalf of one caller."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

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
from gamenight.protocol.players import AddDevice, CreatePlayer, SignedIn, SignIn
from gamenight.protocol.table import AdoptSeat, Create, Join, Watch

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

    def with_key(self, key: str) -> "Requester":
        """The same caller, sending a device's key. The server checks it with each request."""
        return Requester(self.connection, replace(self.caller, key=key))

    def anonymous(self) -> "Requester":
        caller = replace(self.caller, key="", player=None, ids=(), device="")
        return Requester(self.connection, caller)

    async def signed_in(self, key: str) -> "Requester":
        """The same caller as a player, and under that player's name. Raises `SignedOut`."""
        return self._as(key, await self.anonymous().call(SignIn(key)))

    async def create_player(self, name: str, label: str = "", key: str = "") -> "Requester":
        key = key or codes.new_key()
        return self._as(key, await self.call(CreatePlayer(key, name, label)))

    async def add_device(
        self, code: str, label: str = "", merge: bool | None = None, key: str = ""
    ) -> "Requester":
        key = key or codes.new_key()
        return self._as(
            key, await self.call(AddDevice(codes.read_link_code(code), key, label, merge))
        )

    def _as(self, key: str, reply: SignedIn) -> "Requester":
        known = replace(
            self.caller, player=reply.player, ids=tuple(reply.ids), device=reply.device_id
        )
        return Requester(self.connection, replace(known, key=key, name=reply.player.name))

    def unlimited(self) -> "Requester":
        """The same caller, for requests that the server makes up and that are no guesses."""
        return Requester(self.connection, replace(self.caller, role=Role.SERVICE))

    async def call(
        self, request: Request[Reply], table: str = "", timeout: float = TIMEOUT_S
    ) -> Reply:
        """Make a request, with the caller's club and key if it takes them, and return its reply."""
        if getattr(request, "club", None) == "":
            request = replace(request, club=self.caller.club)
        if self.caller.key and getattr(request, "device", None) == "":
            request = replace(request, device=self.caller.key)
        if getattr(request, "request_id", None) == "":
            request = replace(request, request_id=new_id())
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
        member_of = self.caller.club if join.name else None
        join = replace(join, device=self.caller.key, member_of=member_of)
        return await SeatSubscription(self.connection, code, join).open(self.caller)

    async def create(
        self,
        game: str,
        options: Mapping[str, Any],
        listed: bool,
        token: str = "",
        id: str = "",
        friendly: bool = False,
    ) -> SeatSubscription:
        token, id, name, club = (
            token or new_token(),
            id or new_id(),
            self.caller.name,
            self.caller.club,
        )
        create = Create(
            id,
            token,
            name,
            0,
            game=game,
            options={**options},
            listed=listed,
            club=club,
            friendly=friendly,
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
        """Retake a seat by its rejoin code, or a player's own by its table's code."""
        if self.caller.key and len(token) < codes.TOKEN_CHARS:
            return await self.open_seat(read_code(token), Join(new_id(), new_token(), after=after))
        token = codes.read_token(token) or token
        return await self.open_seat(await self._locate(token), Join(new_id(), token, after=after))

    async def adopt(self, token: str) -> None:
        """Make a seat that has only a name the caller's."""
        token = codes.read_token(token) or token
        await self.call(AdoptSeat(token), await self._locate(token))

    async def _locate(self, token: str) -> str:
        location = await self.call(Locate(token.ljust(12)))
        if location.code is None:
            raise NotFound("No seat has that rejoin code.")
        return location.code

    async def queue(
        self, game: str, on_wait: Callable[[SeatLocation], None] = lambda _: None, token: str = ""
    ) -> SeatSubscription:
        """Wait for opponents. Cancelling it leaves the queue."""
        caller = self.caller
        enqueue = Enqueue(
            new_id(), token or new_token(), caller.name, game, caller.club, caller.key
        )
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
