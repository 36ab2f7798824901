"""The requests that lead into a room and to its tables, for gateways and the public `Room`."""

from collections.abc import Container
from contextlib import suppress

from msgspec.structs import replace

from gamenight.core.codes import derive_token, new_id, read_code
from gamenight.errors import Conflict, NotFound
from gamenight.protocol import addresses
from gamenight.protocol import room as requests
from gamenight.protocol.base import Reply
from gamenight.protocol.commands import Say
from gamenight.protocol.entity import EntityRequest
from gamenight.protocol.room import ChatLine, RoomInfo, RoomTable
from gamenight.protocol.table import SeatCommand

from .entity import EntitySubscription
from .requester import Requester
from .subscription import Subscription

RoomSubscription = EntitySubscription[RoomInfo, ChatLine]


async def find_room(requester: Requester, code: str) -> str:
    """The id of the room that a code leads to. Raises `Invalid` or `NotFound`."""
    code = read_code(code, "room")
    if id := (await requester.in_club("").call(requests.FindRoom(code))).id:
        return id
    raise NotFound(f"{code} is the code of a table, and not of a room.")


async def call_room(requester: Requester, room: str, request: EntityRequest[Reply]) -> Reply:
    """Make a request of the room that has an id. It is carried out once, however often sent."""
    return await requester.call(replace(request, id=request.id or new_id()), room)


async def open_room(
    requester: Requester, of_club: bool = False, polls: bool = False, id: str = ""
) -> RoomInfo:
    """Make a room, or enter the caller's club's. Repeating an `id` gives the same room."""
    id = id or new_id()
    room = requests.new_room_id(id, requester.caller.key)
    if of_club:
        room = (await requester.call(requests.FindRoom())).id or ""
    return await call_room(requester, room, requests.OpenRoom(of_club, polls=polls, id=id))


async def join_room(requester: Requester, code: str, polls: bool = False) -> RoomInfo:
    room = await find_room(requester, code)
    return await call_room(requester, room, requests.JoinRoom(read_code(code), polls))


async def follow_room(requester: Requester, room: str, code: str = "") -> RoomSubscription:
    """Follow a room as its member, or with its code as a spectator."""
    address, types = addresses.ROOM + room, (RoomInfo, ChatLine)
    subscription = EntitySubscription(requester.connection, address, types)
    return await subscription.open(requester.caller, code and read_code(code, "room"))


async def say_in_room(requester: Requester, room: str, text: str, id: str = "") -> None:
    """Chat. The line of someone who is playing goes to their table, which passes it on."""
    id = id or new_id()
    for _ in range(2):
        if not (table := (await call_room(requester, room, requests.SayInRoom(text, id=id))).table):
            return
        with suppress(NotFound):  # they have just left that table
            key = requester.caller.key  # it finds the seat, so any token will do
            command = SeatCommand(id, derive_token(key.encode()), Say(text), key)
            await requester.unlimited().call(command, table)
            return
    raise Conflict("That line could not be sent. Say it again.")


async def keep_room(requester: Requester, room: str, name: str, id: str = "") -> str:
    """Make a club of a room, and return the club's code. Repeating an `id` gives the same code."""
    id = id or new_id()
    code = derive_token(f"club {room} {id} {requester.caller.key}".encode())
    await call_room(requester, room, requests.KeepRoom(name, code, id=id))
    return code


def has_seat(room: RoomInfo, ids: Container[str | None]) -> bool:
    return any(seat.player in ids for table in room.tables for seat in table.seats)


def table_for(room: RoomInfo, ids: Container[str | None]) -> RoomTable | None:
    """A player's own table; or else the one to watch, which is unfinished if any is."""
    own = (table for table in room.tables if any(seat.player in ids for seat in table.seats))
    return next(own, None) or min(room.tables, key=lambda table: table.over, default=None)


async def go_to_table(requester: Requester, table: RoomTable) -> Subscription:
    """Take the caller's seat at one of a room's tables. Someone who has none watches it."""
    requester = requester.unlimited()  # the room gave the code
    if any(seat.player in requester.caller.ids for seat in table.seats):
        with suppress(NotFound):
            if not (seat := await requester.rejoin(table.code, after=0)).has_left:
                return seat
    return await requester.watch(table.code, after=0)
