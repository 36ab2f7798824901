"""The messages to and from a room, at `room/ID`. Its id is for good; its code can be replaced."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from gamenight.core.codes import derive_code
from gamenight.core.model import Result

from .addresses import LOBBY, ROOM
from .base import Count, Done, Id, Message, Request, ShortText
from .entity import EntityRequest
from .operation import Limit, Operation, Who
from .tournament_info import TournamentSummary

MAX_MEMBERS = 100
GONE = "There is no such room. The code may be wrong, or nobody has been there for a week."

Names = Annotated[list[ShortText], Meta(max_length=100)]


class RoomMember(Struct, frozen=True):
    """A player in a room."""

    id: str
    name: str
    colour: str
    emoji: str
    online: bool
    sitting_out: bool
    muted: bool
    table: str | None  # the code of their table, in the game that is on or has just ended
    vote: str | None


class RoomSeat(Struct, frozen=True):
    player: str | None  # None for a house bot
    name: str
    place: int | None  # from 1, once the game has a result


class RoomTable(Struct, frozen=True):
    code: str
    game: str
    seats: list[RoomSeat]
    over: bool
    result: Result | None


class Score(Struct, frozen=True):
    """One player's total for the evening."""

    id: str
    name: str
    colour: str
    emoji: str
    place: int  # from 1, and equal for a tie
    points: int
    gained: int  # of those, in the last game
    played: int
    won: int


class Banned(Struct, frozen=True):
    id: str
    name: str


class RoomInfo(Message, tag="room_info", frozen=True, omit_defaults=False):
    """A room's state: all that anyone who has its code may know."""

    id: str
    code: str
    host: str | None  # a player's id
    members: list[RoomMember]  # in order of arrival
    tables: list[RoomTable]  # of the game that is on, or has just ended
    scores: list[Score]  # best first
    playing: bool  # whether any of those tables is unfinished
    game: str | None  # the last that was picked, and how
    options: dict[str, Any]
    split: bool
    bots: list[str]
    games_played: int  # this evening
    next_up: list[str]  # who would get a seat in the next game, first in line first
    ballot: list[str] | None  # the games on offer, while there is a vote
    podium: bool  # the host has ended the evening
    locked: bool
    banned: list[Banned]
    club: str | None  # the name of the club whose room it is
    tournament: int | None  # the one that it is playing together, or has just finished
    tournaments: list[TournamentSummary]  # newest first
    friendly: bool = False  # the last game that was picked counts for no standings


class ChatLine(Struct, frozen=True):
    """A line of a room's chat."""

    number: int  # from 1
    player: str
    name: str
    text: str
    at: float  # in seconds since 1970


# Finding a room, and going in and out


class RoomLocation(Message, tag="room_location", frozen=True):
    id: str | None = None  # None if the code is a table's


@Operation(to=LOBBY)
class FindRoom(Request[RoomLocation], tag="find_room", frozen=True):
    """Find the id of the room that has, or had, a code. With no code, find the club's room."""

    invitation: ShortText = ""
    club: ShortText = ""
    device: ShortText = ""


class RoomRequest(EntityRequest[RoomInfo], frozen=True):
    """A request that is answered with the room as it then stands."""


@Operation(
    to=ROOM,
    who=Who.SIGNED_IN,
    limit=Limit(200, 1 / 20, "Too many rooms have been opened from your address. Try again later."),
)
class OpenRoom(RoomRequest, tag="open_room", frozen=True):
    """Make a room, at the `new_room_id` of this request; or enter a club's, made if need be."""

    of_club: bool = False
    club: ShortText = ""
    polls: bool = False  # the sender will not follow it, and is here for as long as they ask


def new_room_id(request_id: str, device: str) -> str:
    """Derive a new room's id, so that a retry finds the same room and nobody can take a club's."""
    return derive_code(f"room {request_id} {device}".encode())


@Operation(to=ROOM, who=Who.SIGNED_IN)
class JoinRoom(RoomRequest, tag="join_room", frozen=True):
    """Become a member, or come back as one."""

    invitation: ShortText = ""  # the room's code, which a member does not need
    polls: bool = False


@Operation(to=ROOM)
class GetRoom(RoomRequest, tag="get_room", frozen=True):
    """How a room stands."""

    invitation: ShortText = ""


class ChatLines(Message, tag="chat_lines", frozen=True, omit_defaults=False):
    lines: list[ChatLine]


@Operation(to=ROOM, who=Who.MEMBER)
class GetRoomChat(EntityRequest[ChatLines], tag="get_room_chat", frozen=True):
    """The room's last lines of chat, from the one after `after`."""

    after: Count = 0


@Operation(to=ROOM, who=Who.MEMBER)
class LeaveRoom(EntityRequest[Done], tag="leave_room", frozen=True):
    """Leave the room, and any seat in its game."""


# Chat


class SayAt(Message, tag="say_at", frozen=True):
    table: str | None = None  # the sender is playing there, and must say the line to it instead


@Operation(
    to=ROOM,
    who=Who.MEMBER,
    limit=Limit(200, 10, "That is too much chat from your address. Slow down."),
)
class SayInRoom(EntityRequest[SayAt], tag="say_in_room", frozen=True):
    """Chat in the room."""

    text: ShortText


@Operation(to=ROOM, who=Who.OPERATOR)
class SaidAtTable(EntityRequest[Done], tag="said_at_table", frozen=True):
    """Pass on a line that everyone at one of the room's tables has heard."""

    table: str
    player: str
    text: str


@Operation(to=ROOM, who=Who.OPERATOR)
class DropMember(EntityRequest[Done], tag="drop_member", frozen=True):
    """Remove a player who has been put out of the room's club, or who has been deleted."""

    player: str
    with_chat: bool = False


@Operation(to=ROOM, who=Who.OPERATOR)
class RecheckMember(EntityRequest[Done], tag="recheck_member", frozen=True):
    """Have a player's devices follow again, because their profile or their keys have changed."""

    player: str


# The rest are on the web and in Python by their names.


def _operation(
    name: str, who: Who, action: str = "do that", limit: Limit | None = None
) -> Operation:
    http = f"POST /api/rooms/{{code}}/{name}"
    return Operation(to=ROOM, who=who, action=action, limit=limit, name=name, http=http)


@_operation("sit_out", Who.MEMBER)
class SitOut(RoomRequest, tag="sit_out", frozen=True):
    """Watch the next games; or with `out` false, play again."""

    out: bool = True


@_operation("vote", Who.MEMBER)
class Vote(RoomRequest, tag="vote", frozen=True):
    """Vote for the next game; or with no game, take your vote back."""

    game: ShortText | None = None


@_operation(
    "play",
    Who.HOST,
    "start a game",
    Limit(200, 1, "Too many games have been started from your address. Slow down."),
)
class Play(RoomRequest, tag="play", frozen=True):
    """Seat the room and start a game: the one named, else the vote's winner, else the last again.

    With `split` there are as many tables as it takes. Each gets the house bots that are named.
    """

    game: ShortText | None = None
    options: dict[str, Any] = {}
    split: bool | None = None
    bots: Names | None = None
    friendly: bool | None = None  # it counts for the evening, but for no standings


@_operation("stop", Who.HOST, "stop the game")
class StopGame(RoomRequest, tag="stop_game", frozen=True):
    """End the game that is on, with no winner and no points."""


@_operation("poll", Who.HOST, "call a vote")
class Poll(RoomRequest, tag="poll", frozen=True):
    """Let the room vote on these games, or on all that suit it; or with `open` false, not."""

    games: Names = []
    open: bool = True


@_operation("finish", Who.HOST, "end the evening")
class FinishEvening(RoomRequest, tag="finish_evening", frozen=True):
    """End the evening with its podium. The next game starts a new score."""


@_operation("host", Who.HOST, "hand over")
class HandOver(RoomRequest, tag="hand_over_room", frozen=True):
    """Make another member the host."""

    player: Id


@_operation("mute", Who.HOST, "mute or unmute a player")
class MuteMember(RoomRequest, tag="mute_member", frozen=True):
    """Stop a member from chatting, or let them chat again."""

    player: Id
    muted: bool = True


@_operation("remove", Who.HOST, "remove a player")
class RemoveFromRoom(RoomRequest, tag="remove_from_room", frozen=True):
    """Remove a member, who may come back with the code."""

    player: Id


@_operation("ban", Who.HOST, "ban a player")
class Ban(RoomRequest, tag="ban_from_room", frozen=True):
    """Remove a member and keep them out, or lift a ban."""

    player: Id
    banned: bool = True


@_operation("lock", Who.HOST, "lock or unlock the room")
class Lock(RoomRequest, tag="lock_room", frozen=True):
    """Keep newcomers out, or let them in again."""

    locked: bool = True


@_operation("replace_code", Who.HOST, "replace the code")
class ReplaceCode(RoomRequest, tag="replace_room_code", frozen=True):
    """Give the room a new code. The old one then works only for those who are members."""


@Operation(
    to=ROOM,
    who=Who.HOST,
    action="keep the group",
    limit=Limit(200, 1 / 60, "Too many clubs have been made from your address. Try again later."),
)
class KeepRoom(RoomRequest, tag="keep_room", frozen=True):
    """Make a club of the room's members. The sender makes the club's code, at random."""

    name: ShortText
    club_code: ShortText
