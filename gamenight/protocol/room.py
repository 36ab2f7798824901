"""The messages to and from a room, at `room/ID`. Its id is for good; its code can be replaced."""

from typing import Any

from msgspec import Struct

from gamenight.core.model import Result

from .base import Message

ROOM = "room/"
MAX_MEMBERS = 100


class Member(Struct, frozen=True):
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
    members: list[Member]  # in order of arrival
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
    tournament: str | None  # the code of the last one that was held here


class ChatLine(Struct, frozen=True):
    """A line of a room's chat."""

    number: int  # from 1
    player: str
    name: str
    text: str
    at: float  # in seconds since 1970
