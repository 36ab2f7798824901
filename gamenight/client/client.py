"""The ways to a table."""

import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from gamenight.access.control import PASSWORD_VARIABLE
from gamenight.bus.address import BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import password_key
from gamenight.core.codes import (
    derive_code,
    new_id,
    new_token,
    read_club_code,
    read_code,
    read_token,
)
from gamenight.core.model import TableInfo
from gamenight.errors import Conflict, NotFound
from gamenight.protocol import addresses
from gamenight.protocol.lobby import (
    Catalog,
    Club,
    CreateClub,
    GetCatalog,
    GetClub,
    GetTables,
    Locate,
    SeatLocation,
    Tables,
)
from gamenight.protocol.table import Create, Join, TableUpdate, Watch

from .connection import Connection
from .feeds import Feed, Seat
from .records import Records
from .ticket import Ticket


class Client:
    """One connection to a server, for any number of seats. `connect` makes one."""

    def __init__(self, bus: Connection, club: str = "") -> None:
        self.records = Records(bus, club)
        self._bus = bus
        self._club = club

    def in_club(self, code: str) -> "Client":
        """The same connection, with a club's queues, tables and records; for "", with no club's."""
        return Client(self._bus, code and read_club_code(code))

    async def create_club(self, name: str) -> str:
        """Returns its code: whoever has it is a member, and it cannot be looked up."""
        code = new_token()
        await self._bus.request(addresses.LOBBY, CreateClub(code, name), Club)
        return code

    async def queue(self, game: str, name: str) -> Seat:
        """Wait for opponents, first come, first served. Cancel it to leave the queue."""
        return await self._queue(game, name, lambda _: None)

    async def create(
        self,
        game: str,
        name: str,
        options: Mapping[str, Any] | None = None,
        *,
        listed: bool = True,
    ) -> Seat:
        """Make a table and sit at it as its host. Others join by the seat's `code`."""
        return await self._create(game, name, options or {}, listed, new_token(), new_id())

    async def join(self, code: str, name: str) -> Seat:
        return await self._join(read_code(code), name, new_token())

    async def rejoin(self, token: str, after: int | None = None) -> Seat:
        """Retake a seat from whoever holds it, with the events since the update `after`."""
        token = read_token(token) or token
        placed = await self._bus.request(addresses.LOBBY, Locate(token.ljust(12)), SeatLocation)
        if placed.code is None:
            raise NotFound("No seat has that rejoin code.")
        return await Seat(self._bus, placed.code, Join(new_id(), token, after=after))._open()

    async def watch(self, code: str, after: int | None = None) -> Feed:
        """Follow a table as a spectator, with the events since the update `after`."""
        return await Feed(self._bus, read_code(code), after)._open()

    async def tables(self) -> list[TableInfo]:
        """The listed, unfinished tables at which someone is online, newest first."""
        return (await self._bus.request(addresses.LOBBY, GetTables(club=self._club), Tables)).tables

    async def _club_name(self) -> str:
        return (await self._bus.request(addresses.LOBBY, GetClub(self._club), Club)).name

    async def _catalog(self, game: str) -> dict[str, str]:
        return (
            await self._bus.request(addresses.LOBBY, GetCatalog(game, self._club), Catalog)
        ).summaries

    async def _create(
        self, game: str, name: str, options: Mapping[str, Any], listed: bool, token: str, id: str
    ) -> Seat:
        create = Create(
            id, token, name, 0, game=game, options=dict(options), listed=listed, club=self._club
        )
        return await Seat(self._bus, derive_code(f"{id}{token}".encode()), create)._open()

    async def _queue(
        self,
        game: str,
        name: str,
        on_wait: Callable[[SeatLocation], None],
        token: str | None = None,
    ) -> Seat:
        ticket = Ticket(self._bus, game, name, on_wait, token, self._club)
        try:
            return await self._join(await ticket.wait(), name, ticket.token)
        except BaseException:
            ticket.withdraw()
            raise

    async def _join(self, code: str, name: str, token: str) -> Seat:
        """A code still leads to the same people when they have gone on to their next game."""
        while True:
            try:
                return await Seat(self._bus, code, Join(new_id(), token, name, after=0))._open()
            except Conflict:
                table = (
                    await self._bus.request(addresses.TABLE + code, Watch(), TableUpdate)
                ).table
                if not (table and table.next):
                    raise
                code = table.next


@asynccontextmanager
async def connect(
    bus: str | None = None, *, data: str | Path | None = None, password: str | None = None
) -> AsyncIterator[Client]:
    """Connect to the server at a bus URL, or else to the local one that uses a data folder.

    A private server takes `password`, or GAMENIGHT_PASSWORD, unless you have its data folder.
    """
    folder = DataDir(data)
    address = BusAddress.parse(bus) if bus else folder.bus()
    password = password or os.environ.get(PASSWORD_VARIABLE)
    key = folder.local_key(address) or (password_key(password, address.key) if password else None)
    with closing(Connection(address, client_secret=key)) as opened:
        await opened.wait_connected()
        try:
            yield Client(opened)
        finally:
            await opened.finish()
