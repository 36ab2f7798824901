"""The public `Client`, and `connect`, which makes one."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from gamenight.bus.data_dir import DataDir
from gamenight.core.model import TableInfo
from gamenight.protocol.lobby import GetTables

from .feed import Feed, Seat
from .records import Records
from .requester import Requester, open_requester


class Client:
    """One connection to a server, for any number of seats. `connect` makes one.

    Its methods raise `Invalid` for a bad name, code or option, `NotFound` for an unknown game,
    table or club, `LimitExceeded` past a limit, and `Unavailable` if the server does not answer.
    """

    def __init__(self, requester: Requester) -> None:
        self.records = Records(requester)
        self._requester = requester

    def in_club(self, code: str) -> "Client":
        """The same connection, with a club's queues, tables and records; for "", with no club's."""
        return Client(self._requester.in_club(code))

    async def create_club(self, name: str) -> str:
        """Make a club and return its code. Whoever has it is a member; it cannot be looked up."""
        return await self._requester.create_club(name)

    async def queue(self, game: str, name: str) -> Seat:
        """Wait for opponents, first come, first served. Cancel it to leave the queue."""
        return Seat(await self._requester.named(name).queue(game))

    async def create(
        self,
        game: str,
        name: str,
        options: Mapping[str, Any] | None = None,
        *,
        listed: bool = True,
    ) -> Seat:
        """Make a table and sit at it as its host. Others join by the seat's `code`."""
        return Seat(await self._requester.named(name).create(game, options or {}, listed))

    async def join(self, code: str, name: str) -> Seat:
        """Sit down at a table. Raises `Conflict` if it is full or under way, or has that name."""
        return Seat(await self._requester.named(name).join(code))

    async def rejoin(self, token: str, after: int | None = None) -> Seat:
        """Retake a seat from whoever holds it, with the events since the update `after`."""
        return Seat(await self._requester.rejoin(token, after))

    async def watch(self, code: str, after: int | None = None) -> Feed:
        """Follow a table as a spectator, with the events since the update `after`."""
        return Feed(await self._requester.watch(code, after))

    async def tables(self) -> list[TableInfo]:
        """The listed, unfinished tables at which someone is online, newest first."""
        return (await self._requester.call(GetTables())).tables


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
