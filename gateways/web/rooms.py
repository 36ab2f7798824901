"""The web requests about rooms. Those that are the bus's own are derived from its declarations."""

from typing import Any, Literal

from msgspec import NODEFAULT, Struct, defstruct, structs

from gamenight.client import room_requests
from gamenight.client.room_requests import call_room, find_room
from gamenight.core.codes import read_code
from gamenight.core.sanitize import clean_name
from gamenight.protocol import OPERATIONS, addresses
from gamenight.protocol import room as bus
from gamenight.protocol.base import ShortText
from gamenight.protocol.operation import Operation
from gamenight.protocol.room import ChatLines, RoomInfo

from . import messages
from .endpoint import Count, Endpoint, KeyedRequest, Request, WebSession


class RoomRequest(KeyedRequest, frozen=True, kw_only=True):
    """A request to the room that has a code, or by default to the one that the session is in."""

    code: ShortText = ""

    async def room_id(self, session: WebSession) -> str:
        if session.room and self.code in ("", session.room.code):
            return session.room.id
        return await find_room(session.requester, self.invitation(session))

    def invitation(self, session: WebSession) -> str:
        return read_code(self.code, "room") if self.code else session.require_room().code


class Found(Struct, frozen=True):
    kind: Literal["room", "table"]
    code: str


@Endpoint(Found, "GET /api/codes/{code}")
class Find(Request, tag="find", frozen=True):
    """Whether a code is a room's or a table's."""

    code: ShortText

    async def run(self, session: WebSession) -> Found:
        code = read_code(self.code, "room or table")
        location = await session.requester.in_club("").call(bus.FindRoom(code))
        return Found("room" if location.id else "table", code)


@Endpoint(RoomInfo, "POST /api/rooms", (201,), takes_club=True)
class RoomNew(KeyedRequest, tag="room_new", frozen=True):
    """Open a room, and be its host. With `of_club`, go into your club's permanent room."""

    of_club: bool = False

    async def run(self, session: WebSession) -> RoomInfo:
        if session.polls:
            return await room_requests.open_room(session.requester, self.of_club, True, self.bus_id)
        return await session.open_room(self.of_club, self.bus_id)


@Endpoint(RoomInfo, "POST /api/rooms/{code}/join")
class RoomJoin(RoomRequest, tag="room_join", frozen=True):
    """Go into a room, or come back to it."""

    async def run(self, session: WebSession) -> RoomInfo:
        if session.polls:
            return await room_requests.join_room(session.requester, self.code, polls=True)
        return await session.join_room(self.invitation(session))


@Endpoint(RoomInfo)
class RoomWatch(Request, tag="room_watch", frozen=True):
    """Follow a room as a shared screen does: as nobody, and with `tables` to each game too."""

    code: ShortText
    tables: bool = False

    async def run(self, session: WebSession) -> RoomInfo:
        return await session.watch_room(self.code, self.tables)


@Endpoint(RoomInfo, "GET /api/rooms/{code}")
class Room(Request, tag="room", frozen=True):
    """How a room stands."""

    code: ShortText = ""

    async def run(self, session: WebSession) -> RoomInfo:
        at = RoomRequest(code=self.code)
        return await session.requester.call(
            bus.GetRoom(at.invitation(session)), await at.room_id(session)
        )


@Endpoint(ChatLines, "GET /api/rooms/{code}/chat")
class RoomChat(Request, tag="room_chat", frozen=True):
    """A room's last lines of chat, from the one after the number `since`."""

    code: ShortText = ""
    since: Count = 0

    async def run(self, session: WebSession) -> ChatLines:
        room = await RoomRequest(code=self.code).room_id(session)
        return await session.requester.call(bus.GetRoomChat(self.since), room)


@Endpoint()
class RoomAway(Request, tag="room_away", frozen=True):
    """Stop following your room, and stay a member."""

    async def run(self, session: WebSession) -> None:
        session.close_room()


@Endpoint()
class RoomGame(Request, tag="room_game", frozen=True):
    """Go back to your room's game, after `away` or `leave`: to your seat, or to watch."""

    async def run(self, session: WebSession) -> None:
        await session.return_to_table()


@Endpoint(None, "POST /api/rooms/{code}/leave", (204,))
class RoomLeave(RoomRequest, tag="room_leave", frozen=True):
    """Leave a room, and any seat in its game."""

    async def run(self, session: WebSession) -> None:
        await session.leave_room(await self.room_id(session), self.bus_id)


@Endpoint(None, "POST /api/rooms/{code}/say", (204,))
class RoomSay(RoomRequest, tag="room_say", frozen=True):
    """Chat in a room. While you are playing, the line goes by way of your table."""

    text: ShortText

    async def run(self, session: WebSession) -> None:
        room = await self.room_id(session)
        await room_requests.say_in_room(session.requester, room, self.text, self.bus_id)


@Endpoint(messages.Club, "POST /api/rooms/{code}/keep", (201,))
class RoomKeep(RoomRequest, tag="room_keep", frozen=True):
    """Make a club of everyone in a room, with the room as its own. For the host."""

    name: ShortText

    async def run(self, session: WebSession) -> messages.Club:
        room = await self.room_id(session)
        code = await room_requests.keep_room(session.requester, room, self.name, self.bus_id)
        return messages.Club(clean_name(self.name), code)


def _derive(operation: Operation) -> None:
    fields = [f for f in structs.fields(operation.kind) if f.name not in operation.hidden_fields]

    async def run(self: RoomRequest, session: WebSession) -> Any:
        given = {field.name: getattr(self, field.name) for field in fields}
        request = operation.kind(**given, id=self.bus_id)
        return await call_room(session.requester, await self.room_id(session), request)

    defaults = [
        f.default if f.default_factory is NODEFAULT else f.default_factory() for f in fields
    ]
    kind: Any = defstruct(
        operation.web_name.title().replace("_", ""),
        [(f.name, f.type, default) for f, default in zip(fields, defaults, strict=True)],
        bases=(RoomRequest,),
        namespace={"run": run, "__doc__": operation.summary},
        tag=operation.web_name,
    )
    Endpoint(operation.reply, operation.http)(kind)


for _operation in OPERATIONS.values():
    if _operation.to == addresses.ROOM and _operation.http:
        _derive(_operation)
