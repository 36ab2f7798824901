"""The messages to and from the lobby. `club` is a club's code, or empty outside clubs.

`device` is the key of a player's device, or empty for someone who is only a name.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gamenight.core.model import PastGame, Standing, TableInfo

from .addresses import LOBBY
from .base import Done, Id, Message, Request, ShortText, Token
from .operation import Limit, Operation, Who

Doing = Literal["idle", "waiting", "playing", "watching"]
GameFilter = Annotated[ShortText, Meta(description="Only this game.")]
Skip = Annotated[int, Meta(ge=0, le=10**9, description="How many rows you have already.")]

# Queues and tables


class SeatLocation(Message, tag="placed", frozen=True):
    """Where a token's seat is. Also sent unasked, with the id of an enqueue that had to wait."""

    code: str | None = None
    id: str | None = None
    namesake: bool = False  # someone of the same name waits too, and will not be an opponent


@Operation(to=LOBBY, writes=True)
class Enqueue(Request[SeatLocation], tag="enqueue", frozen=True):
    """Wait in a game's queue."""

    id: Id
    token: Token
    name: ShortText
    game: ShortText
    club: ShortText = ""
    device: ShortText = ""


@Operation(to=LOBBY, writes=True)
class Dequeue(Request[SeatLocation], tag="dequeue", frozen=True):
    """Leave the queue. If it comes too late, the reply names the table."""

    token: Token


@Operation(to=LOBBY)
class Locate(Request[SeatLocation], tag="locate", frozen=True):
    """Find the table at which a token last had a seat."""

    token: Token


class TableList(Message, tag="tables", frozen=True):
    tables: list[TableInfo]


@Operation(to=LOBBY, name="tables", http="GET /api/tables", bus_only=["everything"])
class GetTables(Request[TableList], tag="get_tables", frozen=True):
    """The tables to join or watch."""

    everything: bool = False  # unlisted and unattended ones too; it takes the services' key
    club: ShortText = ""
    device: ShortText = ""


class CheckOutbox(Message, tag="check_outbox", frozen=True):
    """Tells the lobby that the outbox has new rows for it to relay."""


# Presence and chat


class Person(Struct, frozen=True):
    name: ShortText
    doing: Doing = "idle"
    game: ShortText = ""


@Operation(to=LOBBY)
class SetPresence(Request[Done], tag="here", frozen=True):
    """List someone as online while the sender is connected; with None, stop listing them."""

    id: Id
    person: Person | None


class People(Message, tag="people", frozen=True):
    people: list[Person]


@Operation(to=LOBBY, name="who", http="GET /api/people")
class GetPeople(Request[People], tag="get_people", frozen=True):
    """Who is here."""


@Operation(to=LOBBY, limit=Limit(200, 10, "That is too much chat from your address. Slow down."))
class Chat(Request[Done], tag="chat", frozen=True):
    """Chat in the lobby, which publishes this same message."""

    name: ShortText | None  # None for the operator; it takes the services' key
    text: ShortText


class Counts(Message, tag="counts", frozen=True):
    tables: int  # unfinished
    players: int  # online at those tables
    queued: int
    people: int  # connected through a gateway or a terminal
    set_aside: int = 0  # tables that a fault has stopped


@Operation(to=LOBBY)
class GetCounts(Request[Counts], tag="get_counts", frozen=True):
    """How busy the server is."""


class SetAsideTable(Struct, frozen=True):
    code: str
    game: str
    reason: str
    at: float  # in seconds since 1970

    def line(self) -> str:
        return f"{self.code}  {self.game:<10} set aside: {self.reason}"


class SetAsideTables(Message, tag="set_aside_tables", frozen=True):
    tables: list[SetAsideTable]


@Operation(to=LOBBY, who=Who.OPERATOR)
class GetSetAside(Request[SetAsideTables], tag="get_set_aside", frozen=True):
    """The tables that a fault has stopped, newest first."""


# The operator's options


@Operation(to=LOBBY, who=Who.OPERATOR)
class CheckDefaults(Request[Done], tag="check_defaults", frozen=True):
    """Check that the server has the decks and levels that the operator's options name."""


# Results and clubs


class History(Message, tag="history", frozen=True):
    games: list[PastGame]
    more: bool = False


@Operation(to=LOBBY, name="history", http="GET /api/history")
class GetHistory(Request[History], tag="get_history", frozen=True):
    """The finished games that were listed, newest first."""

    game: GameFilter = ""
    club: ShortText = ""
    skip: Skip = 0
    device: ShortText = ""


class Standings(Message, tag="standings", frozen=True):
    rows: list[Standing]
    more: bool = False


@Operation(to=LOBBY, name="standings", http="GET /api/standings")
class GetStandings(Request[Standings], tag="get_standings", frozen=True):
    """Games played and won, points and ratings: by game, and best first."""

    game: GameFilter = ""
    club: ShortText = ""
    skip: Skip = 0
    season: Annotated[int, Meta(ge=0, le=10**6, description="A past season of the club.")] = 0
    device: ShortText = ""


class Club(Message, tag="club", frozen=True):
    name: str


@Operation(
    to=LOBBY,
    writes=True,
    limit=Limit(200, 1 / 60, "Too many clubs have been made from your address. Try again later."),
)
class CreateClub(Request[Club], tag="create_club", frozen=True):
    """Make a club. The sender makes the code, at random, so that a retry finds the same club."""

    club: ShortText
    name: ShortText
    device: ShortText = ""


@Operation(to=LOBBY)
class GetClub(Request[Club], tag="get_club", frozen=True):
    """A club's name."""

    club: ShortText
    device: ShortText = ""
