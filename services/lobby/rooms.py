"""The lobby's part in rooms: it finds the one that a code, or a club, leads to."""

from gamenight.core.codes import read_code
from gamenight.errors import Invalid, NotFound
from gamenight.protocol.room import GONE, FindRoom, RoomLocation

from .call import Call, handle


@handle.register
def _find_room(request: FindRoom, call: Call) -> RoomLocation:
    if not request.invitation:
        if not (scope := call.scope(request.club)):
            raise Invalid("Which club? Enter it first, or send its code as Gamenight-Club: CODE.")
        return RoomLocation(call.store.rooms.of_club(call.keys, scope))
    code = read_code(request.invitation, "room")
    if (id := call.store.rooms.find(code)) or call.store.tables.game_of(code):
        return RoomLocation(id)
    raise NotFound(GONE)
