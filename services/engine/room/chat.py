"""A room's chat. A line from someone who is playing comes only by way of their table."""

from msgspec.structs import astuple

from gamenight.access.caller import Caller
from gamenight.core.sanitize import clean_chat
from gamenight.errors import Forbidden
from gamenight.protocol import room as requests
from gamenight.protocol.base import Done

from ..entities.context import EntityContext
from .dispatch import handles, player_of
from .state import ChatEntry, RoomEntry, RoomState

KEPT_LINES = 200


class Said(RoomEntry, tag="said", frozen=True):
    player: str
    text: str

    def apply(self, room: RoomState, at: float) -> None:
        room.lines_said += 1
        room.chat.append(ChatEntry(room.lines_said, self.player, self.text, at))
        del room.chat[:-KEPT_LINES]


@handles(requests.SayInRoom)
def _say(
    room: RoomState, request: requests.SayInRoom, caller: Caller, context: EntityContext
) -> requests.SayAt:
    player, text = player_of(caller), clean_chat(request.text)
    if player in room.muted:
        raise Forbidden("You are muted in this room.")
    if table := _table_that_checks(room, player, context):
        return requests.SayAt(table)
    context.record(Said(player, text))
    return requests.SayAt()


@handles(requests.SaidAtTable)
def _said_at_table(
    room: RoomState, line: requests.SaidAtTable, caller: Caller, context: EntityContext
) -> Done:
    # The seat is under the id that the player had then.
    known = context.profiles([line.player])[line.player].id
    player = line.player if line.player in room.members else known
    may_chat = player in room.members and player not in room.muted
    # A seat at an earlier table would otherwise be a way round the rules of this one.
    if may_chat and _table_that_checks(room, player, context) in (None, line.table):
        context.record(Said(player, line.text))
    return Done()


@handles(requests.GetRoomChat)
def _get_chat(
    room: RoomState, request: requests.GetRoomChat, caller: Caller, context: EntityContext
) -> requests.ChatLines:
    return requests.ChatLines(lines_after(room, request.after, context))


def lines_after(room: RoomState, after: int, context: EntityContext) -> list[requests.ChatLine]:
    lines = [line for line in room.chat if line.number > after]
    who = context.profiles(line.player for line in lines)
    return [
        requests.ChatLine(number, who[player].id, who[player].name, text, at)
        for number, player, text, at in map(astuple, lines)
    ]


def _table_that_checks(room: RoomState, player: str, context: EntityContext) -> str | None:
    """The code of the table at which someone is still playing."""
    table = room.playing_at(player)
    if table is None or context.store.faults.has(table.code):
        return None
    info = context.store.tables.info(table.code)  # None for one that this batch has made
    return None if info and info.players[table.players.index(player)].left else table.code
