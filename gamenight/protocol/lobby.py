"""Messages to and from the lobby. `club` is a club's code, or empty outside clubs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gamenight.core.model import PastGame, Standing, TableInfo

from .base import Id, Message, ShortText, Token

Doing = Literal["idle", "waiting", "playing", "watching"]
Skip = Annotated[int, Meta(ge=0, le=10**9)]  # rows that the sender already has


class Enqueue(Message, tag="enqueue", frozen=True):
    id: Id
    token: Token
    name: ShortText
    game: ShortText
    club: ShortText = ""


class Dequeue(Message, tag="dequeue", frozen=True):
    token: Token


class Locate(Message, tag="locate", frozen=True):
    token: Token


class SeatLocation(Message, tag="placed", frozen=True):
    """Where a token's seat is. Also sent unasked, with the id of an enqueue that had to wait."""

    code: str | None = None
    id: str | None = None
    namesake: bool = False  # someone of the same name waits too, and will not be an opponent


class GetTables(Message, tag="get_tables", frozen=True):
    everything: bool = False  # unlisted and unattended ones too; it takes the services' key
    club: ShortText = ""


class Tables(Message, tag="tables", frozen=True):
    tables: list[TableInfo]


class Person(Struct, frozen=True):
    name: ShortText
    doing: Doing = "idle"
    game: ShortText = ""


class SetPresence(Message, tag="here", frozen=True):
    """A peer tells of one of its people; with None, that they have gone."""

    id: Id
    person: Person | None


class GetPeople(Message, tag="get_people", frozen=True):
    pass


class People(Message, tag="people", frozen=True):
    people: list[Person]


class Chat(Message, tag="chat", frozen=True):
    """Sent to the lobby, which publishes it."""

    name: ShortText | None  # None for the operator; it takes the services' key
    text: ShortText


class GetCounts(Message, tag="get_counts", frozen=True):
    pass


class Counts(Message, tag="counts", frozen=True):
    tables: int  # unfinished
    players: int  # online at those tables
    queued: int
    people: int  # connected through a gateway or a terminal


class Upload(Message, tag="upload", frozen=True):
    """Add a deck or a level, or replace the one of that name. It takes the services' key."""

    game: ShortText
    name: ShortText
    data: bytes
    club: ShortText = ""


class Uploaded(Message, tag="uploaded", frozen=True):
    name: str
    summary: str
    warnings: list[str]


class GetCatalog(Message, tag="get_catalog", frozen=True):
    game: ShortText
    club: ShortText = ""


class Catalog(Message, tag="catalog", frozen=True):
    summaries: dict[str, str]  # by name


class GetHistory(Message, tag="get_history", frozen=True):
    game: ShortText = ""
    club: ShortText = ""
    skip: Skip = 0


class History(Message, tag="history", frozen=True):
    games: list[PastGame]
    more: bool = False


class GetStandings(Message, tag="get_standings", frozen=True):
    game: ShortText = ""
    club: ShortText = ""
    skip: Skip = 0


class Standings(Message, tag="standings", frozen=True):
    rows: list[Standing]
    more: bool = False


class CreateClub(Message, tag="create_club", frozen=True):
    """The sender makes the code, at random, so that a retry finds the same club."""

    club: ShortText
    name: ShortText


class GetClub(Message, tag="get_club", frozen=True):
    club: ShortText


class Club(Message, tag="club", frozen=True):
    name: str


class CheckDefaults(Message, tag="check_defaults", frozen=True):
    """Whether the decks and levels that the operator's options name are there."""


Messages = (
    Enqueue | Dequeue | Locate | SeatLocation | GetTables | Tables | SetPresence
    | GetPeople | People | Chat
    | GetCounts | Counts | Upload | Uploaded | GetCatalog | Catalog
    | GetHistory | History | GetStandings | Standings | CreateClub | GetClub | Club
    | CheckDefaults
)  # fmt: skip
