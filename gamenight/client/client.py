"""The public `Client`, and `connect`, which makes one."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import structs

from gamenight.bus.data_dir import DataDir
from gamenight.core.model import TableInfo
from gamenight.protocol import OPERATIONS, addresses, lobby
from gamenight.protocol.base import Done, Message, Request
from gamenight.protocol.lobby import GetTables
from gamenight.protocol.players import CreateLinkCode

from . import room_requests
from .feed import Feed, Seat
from .home import Me, get_me
from .methods import add_method
from .records import Records
from .requester import Requester, open_requester
from .room import Room


class Client:
    """One connection to a server, for any number of seats. `connect` makes one.

    Its methods raise `Invalid` for a bad name, code or option, `NotFound` for an unknown game,
    table or club, `LimitExceeded` past a limit, and `Unavailable` if the server does not answer.

    A client that is a player also has a method for each of a player's requests, such as
    `update_player` and `join_club`. Its seats take the player's name, so `name` may be left out.
    """

    def __init__(self, requester: Requester) -> None:
        self.records = Records(requester)
        self._requester = requester

    def in_club(self, code: str) -> "Client":
        """The same connection, with a club's queues, tables and records; for "", with no club's."""
        return Client(self._requester.in_club(code))

    @property
    def key(self) -> str:
        """The secret of this device, if it is a player's. Keep it: it cannot be looked up."""
        return self._requester.caller.key

    async def create_player(self, name: str, label: str = "") -> "Client":
        """Make a player, and return the same connection as that player."""
        return Client(await self._requester.create_player(name, label))

    async def as_player(self, key: str) -> "Client":
        """The same connection as the player who has a key. Raises `SignedOut` for a wrong one."""
        return Client(await self._requester.signed_in(key))

    async def add_device(
        self, code: str, label: str = "", *, merge: bool | None = None
    ) -> "Client":
        """Use a link code or a recovery code, and return the same connection as its player.

        Raises `Conflict` if this is another player already, unless you say whether to `merge`.
        """
        return Client(await self._requester.add_device(code, label, merge))

    async def link(self) -> str:
        """A code that adds a device to this player. It is good once, for 10 minutes."""
        return (await self._requester.call(CreateLinkCode())).code

    async def me(self) -> Me:
        """This player, with their tables, the results that they have not seen, and their clubs."""
        return await get_me(self._requester)

    async def create_club(self, name: str) -> str:
        """Make a club and return its code. Whoever has it is a member; it cannot be looked up."""
        return await self._requester.create_club(name)

    async def queue(self, game: str, name: str = "") -> Seat:
        """Wait for opponents, first come, first served. Cancel it to leave the queue."""
        return Seat(await self._named(name).queue(game))

    async def create(
        self,
        game: str,
        name: str = "",
        options: Mapping[str, Any] | None = None,
        *,
        listed: bool = True,
        friendly: bool = False,
    ) -> Seat:
        """Make a table and sit at it as its host. Others join by the seat's `code`.

        A `friendly` game counts for no standings.
        """
        return Seat(await self._named(name).create(game, options or {}, listed, friendly=friendly))

    async def join(self, code: str, name: str = "") -> Seat:
        """Sit down at a table. Raises `Conflict` if it is full or under way, or has that name."""
        return Seat(await self._named(name).join(code))

    async def rejoin(self, token: str, after: int | None = None) -> Seat:
        """Retake a seat from whoever holds it, with the events since the update `after`.

        A player may give a table's code for `token`, and shares the seat with their other devices.
        """
        return Seat(await self._requester.rejoin(token, after))

    async def watch(self, code: str, after: int | None = None) -> Feed:
        """Follow a table as a spectator, with the events since the update `after`."""
        return Feed(await self._requester.watch(code, after))

    async def tables(self) -> list[TableInfo]:
        """The listed, unfinished tables at which someone is online, newest first."""
        return (await self._requester.call(GetTables())).tables

    async def open_room(self, *, of_club: bool = False) -> Room:
        """Open a room as its host, or go into this club's permanent room. For a player."""
        return await self._enter((await room_requests.open_room(self._requester, of_club)).id)

    async def join_room(self, code: str) -> Room:
        """Go into a room, or come back to it. For a player.

        Raises `NotFound` if it is gone, `Conflict` if it is full, and `Forbidden` if it is locked
        or has banned you.
        """
        return await self._enter((await room_requests.join_room(self._requester, code)).id)

    async def watch_room(self, code: str) -> Room:
        """Follow a room as a shared screen does: as nobody, with no seat and no chat."""
        nobody = self._requester.anonymous()
        id = await room_requests.find_room(nobody, code)
        return Room(nobody, await room_requests.follow_room(nobody, id, code))

    async def _enter(self, room: str) -> Room:
        return Room(self._requester, await room_requests.follow_room(self._requester, room))

    def _named(self, name: str) -> Requester:
        return self._requester if self.key else self._requester.named(name)

    async def _call(self, request: Request[Message]) -> Any:
        """A reply with one field is returned as that field, and `Done` as None."""
        reply = await self._requester.call(request)
        fields = [None] if isinstance(reply, Done) else structs.astuple(reply)
        return fields[0] if len(fields) == 1 else reply

    if TYPE_CHECKING:

        def __getattr__(self, request: str) -> Callable[..., Awaitable[Any]]: ...


for _operation in OPERATIONS.values():
    _is_a_record = _operation.kind.__module__ == lobby.__name__  # see `Records` for those
    if _operation.http and _operation.to == addresses.LOBBY and not _is_a_record:
        add_method(Client, _operation, Client._call)  # noqa: SLF001


@asynccontextmanager
async def connect(
    bus: str | None = None, *, data: str | Path | None = None, password: str | None = None
) -> AsyncIterator[Client]:
    """Connect to the server at a bus URL, or else to the local one that uses a data folder.

    A private server takes `password`, or GAMENIGHT_PASSWORD, unless you have its data folder.
    Raises `Invalid` for a bad URL, `Forbidden` for a missing or wrong password, `LimitExceeded`
    after too many wrong ones or when this process has no sockets left, and `Unavailable` if no
    server answers.
    """
    async with open_requester(bus, DataDir(data), password) as requester:
        yield Client(requester)
