"""The public `Room`: a room's state and chat, its tables, and a member's commands."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Any

from gamenight.errors import Conflict, GamenightError
from gamenight.protocol import OPERATIONS, addresses
from gamenight.protocol.entity import EntityRequest
from gamenight.protocol.room import ChatLine, LeaveRoom, RoomInfo
from gamenight.protocol.tournament_info import TournamentInfo, TournamentSummary

from . import room_requests
from .feed import Feed, Seat
from .methods import add_method
from .requester import Requester
from .room_requests import RoomSubscription
from .subscription import SeatSubscription
from .tournament import follow_tournament, get_tournament, get_tournaments
from .tournament_csv import Sheet, to_csv

KEPT_LINES = 1000


class Room:
    """A room that you are in, or are watching. Iterate over it for its state at each change.

    Besides the methods below, it has one for each request to a room that has a route: `play`,
    `vote`, `tournament_new` and so on. Each returns once the change is on the server's disk.
    """

    def __init__(self, requester: Requester, subscription: RoomSubscription) -> None:
        self.chat: deque[ChatLine] = deque(maxlen=KEPT_LINES)
        self._requester = requester
        self._subscription = subscription
        self._changes = 0
        self._changed = asyncio.Event()
        self._is_closed = False
        self._error: GamenightError | None = None
        self._visited: list[str] = []  # the tables of the game that was last handed over
        subscription.set_listener(self._on_update, self._on_close)

    @property
    def info(self) -> RoomInfo:
        return self._subscription.state

    @property
    def code(self) -> str:
        """What others join by. The host can replace it."""
        return self.info.code

    @property
    def me(self) -> str | None:
        """Your player's id; None if you are only watching."""
        player = self._requester.caller.player
        return player.id if player else None

    async def __aiter__(self) -> AsyncIterator[RoomInfo]:
        seen = 0
        while await self._wait_until(lambda: self._changes != seen):  # noqa: B023
            seen = self._changes
            yield self.info

    async def next_table(self) -> Seat | Feed:
        """Wait for a game that you have not been given yet. Returns your seat, or a table to watch.

        Raises the reason if you are put out of the room, and `Conflict` if you have closed it.
        """

        def is_new() -> bool:
            table = room_requests.table_for(self.info, self._requester.caller.ids)
            return self.info.playing and table is not None and table.code not in self._visited

        if not await self._wait_until(is_new):
            raise Conflict("You are no longer in the room.")
        self._visited = [table.code for table in self.info.tables]
        table = room_requests.table_for(self.info, self._requester.caller.ids)
        assert table
        feed = await room_requests.go_to_table(self._requester, table)
        return Seat(feed) if isinstance(feed, SeatSubscription) else Feed(feed)

    async def say(self, text: str) -> None:
        """Chat. While you are playing, the game may refuse the line, or keep it to some seats."""
        await room_requests.say_in_room(self._requester, self.info.id, text)

    async def keep(self, name: str) -> str:
        """Make a club of everyone here, and return its code. For the host."""
        return await room_requests.keep_room(self._requester, self.info.id, name)

    async def tournaments(self) -> list[TournamentSummary]:
        """The room's tournaments, newest first."""
        return (await get_tournaments(self._requester, self.code)).tournaments

    async def tournament(self, number: int) -> TournamentInfo:
        """A tournament's entrants, matches and standings."""
        return await get_tournament(self._requester, self.code, number)

    def follow_tournament(self, number: int) -> AsyncIterator[TournamentInfo]:
        """Iterate over a tournament: as it is now, and then after each change."""
        return follow_tournament(self._requester, self.code, number)

    async def tournament_csv(self, number: int, sheet: Sheet = "standings") -> str:
        """A tournament's "standings" or "matches", as CSV."""
        return to_csv(await self.tournament(number), sheet)

    async def leave(self) -> None:
        """Leave the room, and any seat in its game."""
        self.close()
        await room_requests.call_room(self._requester, self.info.id, LeaveRoom())

    def close(self) -> None:
        """Stop following. You stay a member, but get no seat until you are back."""
        self._subscription.close(is_going=True)
        self._on_close(None)

    async def _call(self, request: EntityRequest[Any]) -> Any:
        return await room_requests.call_room(self._requester, self.info.id, request)

    async def _wait_until(self, condition: Callable[[], bool]) -> bool:
        while not (self._is_closed or condition()):
            await self._changed.wait()
        if self._error:
            raise self._error
        return not self._is_closed

    def _on_update(self, info: RoomInfo | None, lines: list[ChatLine]) -> None:
        self.chat += lines
        self._changes += 1
        self._changed.set()
        self._changed.clear()

    def _on_close(self, why: GamenightError | None) -> None:
        self._is_closed, self._error = True, why
        self._on_update(None, [])

    if TYPE_CHECKING:

        def __getattr__(self, request: str) -> Callable[..., Awaitable[Any]]: ...


for _operation in OPERATIONS.values():
    if _operation.to == addresses.ROOM and _operation.http:
        add_method(Room, _operation, Room._call)  # noqa: SLF001
