"""A session that can be in a room, which then takes it to the table of each game."""

import asyncio
from collections.abc import Collection

from msgspec.structs import replace

from gamenight.client import room_requests
from gamenight.client.requester import Requester
from gamenight.client.room_requests import RoomSubscription
from gamenight.client.update import RawUpdate
from gamenight.errors import Conflict, GamenightError, SignedOut
from gamenight.protocol.base import Message, Reply
from gamenight.protocol.entity import EntityRequest
from gamenight.protocol.room import ChatLine, LeaveRoom, RoomInfo

from .session import Session


class RoomSession(Session):
    """A member is taken to their seat, or to watch. A shared screen is nobody, and only watches."""

    _room: RoomSubscription | None = None
    _is_member = False
    _is_new = False  # the listener has yet to hear of the room
    _goes_to_tables = False
    _round: Collection[str] = ()  # the tables of the game that it was last taken to
    _tables: frozenset[str] = frozenset()  # and of all the room's games that it has heard of

    @property
    def room(self) -> RoomInfo | None:
        return self._room.state if self._room else None

    @property
    def is_at_rooms_table(self) -> bool:
        return self.feed is not None and self.feed.code in self._tables

    def require_room(self) -> RoomInfo:
        if self.room is None:
            raise Conflict("You are not in a room.")
        return self.room

    async def open_room(self, of_club: bool = False, id: str = "") -> RoomInfo:
        await self._be_a_player()
        room = await room_requests.open_room(self.requester, of_club, id=id)
        return await self._follow(room.id)

    async def join_room(self, code: str) -> RoomInfo:
        await self._be_a_player()
        return await self._follow((await room_requests.join_room(self.requester, code)).id)

    async def watch_room(self, code: str, goes_to_tables: bool) -> RoomInfo:
        room = await room_requests.find_room(self.requester.anonymous(), code)
        return await self._follow(room, code, goes_to_tables)

    async def call_room(self, request: EntityRequest[Reply]) -> Reply:
        return await room_requests.call_room(self.requester, self.require_room().id, request)

    async def leave_room(self, room: str = "", id: str = "") -> None:
        """Leave the room that has an id, or by default this one."""
        room = room or self.require_room().id
        if self.room and self.room.id == room:
            self.close_room()
        await room_requests.call_room(self.requester, room, LeaveRoom(id=id))

    def close_room(self, is_going: bool = True) -> None:
        """Stop following the room, and its game. A membership and a seat are kept."""
        if self._room:
            self._room.close(is_going)
            if self.is_at_rooms_table or not (self.feed or self.queued_for):
                self.detach()
        self._room, self._round, self._tables = None, (), frozenset()
        self._is_member = False

    async def return_to_table(self) -> None:
        """Go back to the room's game, after `detach` or `leave`."""
        self._round = ()
        self._go_to_table(self.require_room())
        await self.wait_for_table()

    async def wait_for_table(self) -> None:
        if self._moving and not self.queued_for:
            await asyncio.wait([self._moving])

    async def say(self, text: str, id: str = "") -> None:
        """In a room, chat there, unless the session is seated at some other table."""
        if self.room and self._is_member and (self.is_at_rooms_table or not self.seat):
            await room_requests.say_in_room(self.requester, self.room.id, text, id)
        else:
            await super().say(text, id)

    def become(self, signed_in: Requester) -> None:
        old = self.player
        if self._is_member and old and old.id not in signed_in.caller.ids:
            self.close_room()
        super().become(signed_in)

    def close(self) -> None:
        self.close_room(is_going=False)  # it may be a reload
        super().close()

    async def _be_a_player(self) -> None:
        """Make a player for someone who has only a name, since a room knows nobody by name."""
        if self.is_in_a_game and not (self.seat and self.seat.latest.table.in_room):
            raise Conflict("You are at a table. Leave it first.")
        if not self.name:
            raise SignedOut("Give a name first.")
        await self.make_player()

    async def _follow(self, room: str, code: str = "", goes_to_tables: bool = True) -> RoomInfo:
        subscription = await room_requests.follow_room(self.requester, room, code)
        info, ids = subscription.state, () if code else self.requester.caller.ids
        table, is_seated = room_requests.table_for(info, ids), room_requests.has_seat(info, ids)
        is_there = (
            table and self.feed and (self.feed.code, bool(self.seat)) == (table.code, is_seated)
        )
        if self._room:
            self._room.close(is_going=True)
        if goes_to_tables and not is_there:
            self.detach()
        self._room, self._is_member, self._goes_to_tables = subscription, not code, goes_to_tables
        self._round, self._tables, self._is_new = (), frozenset(), True
        if is_there or not (info.playing or is_seated):  # nobody is taken to others' finished game
            self._round = [each.code for each in info.tables]
        subscription.set_listener(self._on_room_update, self._on_room_close)
        await self.wait_for_table()
        return subscription.state

    def _on_room_update(self, room: RoomInfo | None, lines: list[ChatLine]) -> None:
        if room:
            self._tables |= {table.code for table in room.tables}
            is_new, self._is_new = self._is_new, False
            self.listener.on_room(room, is_new)
        if lines:
            self.listener.on_room_chat(lines)
        if room and self._goes_to_tables:
            self._go_to_table(room)

    def _go_to_table(self, room: RoomInfo) -> None:
        requester = self.requester if self._is_member else self.requester.anonymous()
        table = room_requests.table_for(room, requester.caller.ids)
        is_busy_elsewhere = self.is_in_a_game and not self.is_at_rooms_table
        if table and table.code not in self._round and not is_busy_elsewhere:
            self._round = tuple(each.code for each in room.tables)
            if self._moving:
                self._moving.cancel()
            if self.feed:
                self.feed.remove_listener()
            if self.seat and self.is_at_rooms_table:
                self._mark_seen(self.seat)
            self.queued_for = None
            self._move_in_background(room_requests.go_to_table(requester, table))

    def _on_update(self, update: RawUpdate) -> None:
        if self._is_member and self.is_at_rooms_table and any(map(_is_rooms_chat, update.events)):
            update = replace(update, events=[e for e in update.events if not _is_rooms_chat(e)])
        super()._on_update(update)

    def _on_room_close(self, why: GamenightError) -> None:
        self.close_room()
        self.listener.on_room_exited(why)

    def _on_lobby_message(self, message: Message) -> None:
        if not self._room:
            super()._on_lobby_message(message)


def _is_rooms_chat(event: object) -> bool:
    """Whether an event is a line that the table passes on, and that so comes from the room too."""
    match event:
        case {"type": "table.said", "name": str(), **rest}:
            return "to" not in rest
    return False
