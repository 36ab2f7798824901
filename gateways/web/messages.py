"""The messages that a web client is sent. The classes' names are those of the OpenAPI schemas."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

from gamenight.core.model import TableInfo, Timers
from gamenight.core.streams import StreamChange
from gamenight.errors import GamenightError
from gamenight.protocol.overview import OpenTable
from gamenight.protocol.room import ChatLine, RoomInfo
from gamenight.protocol.tournament_info import TournamentInfo
from gamenight.rules.content import Layout

PROTOCOL = 1

Id = int | float | str  # of a request


class Push(Struct, tag_field="type", frozen=True):
    """A message on a websocket or an event stream."""


class Hello(Push, tag="hello", frozen=True):
    """The first message on a websocket."""

    protocol: int
    game: str | None  # that newcomers go straight into
    url: str  # at which others reach this server


class Beat(Push, tag="beat", frozen=True):
    """The connection works both ways. It comes every second, to a client that has asked."""


class Queued(Push, tag="queued", frozen=True):
    game: str
    namesake: bool  # someone of the same name waits too, and will not be an opponent


class Entered(Push, tag="entered", frozen=True):
    """You are at a table. Its first update follows."""

    code: str
    game: str
    token: str | None  # None for a spectator; empty for a player's seat that their key holds


class Words(Struct, frozen=True):
    """An update, as a terminal shows it."""

    events: list[str]  # one for each event; empty where there is nothing to say
    board: str
    status: str


class Update(Push, tag="update", frozen=True):
    seq: int
    seat: int | None
    events: list[Any]
    view: Any
    moves: list[Any]
    waiting_on: list[int]
    time_left_s: float | None
    table: TableInfo | UnsetType = UNSET
    text: Words | UnsetType = UNSET
    timers: Timers | UnsetType = UNSET
    stream: StreamChange | UnsetType = UNSET  # since the last update on this connection


class Streamed(Push, tag="streamed", frozen=True):
    """Stands for an update that has no events, and in which only the stream has changed."""

    seq: int
    stream: StreamChange
    time_left_s: float | None
    timers: Timers | UnsetType = UNSET


class Exited(Push, tag="exited", frozen=True):
    """You are back in the lobby without having asked."""

    code: str | None  # an error's
    message: str | None


def exited(why: GamenightError | None) -> Exited:
    return Exited(why.code, str(why)) if why else Exited(None, None)


class Chat(Push, tag="chat", frozen=True):
    """A line in the lobby."""

    name: str | None  # None for the operator
    text: str


class MeChanged(Push, tag="me_changed", frozen=True):
    """Your profile, tables or clubs have changed. Changes to tables are not sent at a table."""


class Followed(Push, tag="followed", frozen=True):
    """News of a table that you follow. Without an update, it is followed no longer."""

    code: str
    update: Update | Streamed | None
    message: str | None = None  # why not


class Overview(Push, tag="overview", frozen=True):
    """What has changed in the open tables and the people online. The first has everything."""

    tables: list[OpenTable]  # that are new or have changed
    codes: list[str] | UnsetType  # of all those to show, in order
    names: list[str] | UnsetType
    people: int


class NewKey(Push, tag="new_key", frozen=True):
    """You had only a name, and going into a room has made you a player. Keep the key."""

    key: str


class RoomChanged(Push, tag="room", frozen=True):
    """You are in a room, or it has changed."""

    room: RoomInfo


class RoomSaid(Push, tag="room_chat", frozen=True):
    """New lines of your room's chat. On entering, you get its last ones."""

    lines: list[ChatLine]


class RoomExited(Push, tag="room_exited", frozen=True):
    """You are out of your room without having asked."""

    code: str  # an error's
    message: str


class Tournament(Push, tag="tournament", frozen=True):
    """The tournament that you follow has changed; or else why it can be followed no more."""

    tournament: TournamentInfo | None
    message: str = ""


class Ok(Push, tag="ok", frozen=True):
    id: Id | None
    result: Any = UNSET


class Error(Push, tag="error", frozen=True):
    code: str
    message: str
    id: Id | UnsetType = UNSET
    layout: Layout | UnsetType = UNSET  # over HTTP, how far a refused file was understood


# Results. Those of the lobby's operations are derived from its replies.


class Seat(Struct, frozen=True):
    """A token's seat. While it waits in a queue, there is no code and no update."""

    token: str
    code: str | None
    update: Update | None


class GameInfo(Struct, frozen=True):
    name: str
    title: str
    summary: str
    rules: str
    help: str  # how to type moves
    min_seats: int
    max_seats: int
    drop_in: bool
    plays_on: bool  # someone's leaving does not end the game
    bots: list[str]  # weakest first
    options: dict[str, Any]  # a JSON Schema for each
    content_kind: str  # "deck", "level" or nothing
    view: str | None  # the path of its browser view
    style: str | None  # and of that view's style sheet
    tv: str | None  # the path of its layout for the shared screen
    tv_style: str | None
    icon: str  # an emoji, or nothing
    loads_lazily: bool  # the menu needs nothing from its view
    allows_resigning: bool
    allows_agreed_draws: bool


class Games(Struct, frozen=True):
    games: list[GameInfo]


class Replay(Struct, frozen=True):
    updates: list[Update]
    more: bool


class Name(Struct, frozen=True):
    name: str  # as it was cleaned


class Club(Struct, frozen=True):
    name: str
    code: str


class Reading(Struct, frozen=True):
    """What was read from a deck or a level."""

    name: str | None  # to give as a table's option; None if it was only checked
    summary: str
    warnings: list[str]
    preview: Any  # the game's own form of it, with long lists cut short
    notes: list[str] = []  # such as a level's par
    layout: Layout | None = None  # how the file was taken
