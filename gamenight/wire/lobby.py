"""Messages to and from the lobby."""

from typing import Literal

from msgspec import Struct

from ..model import TableInfo
from .base import Id, Line, Message, Token

Doing = Literal["idle", "waiting", "playing", "watching"]


class Enqueue(Message, frozen=True):
    id: Id
    token: Token
    name: Line
    game: Line


class Dequeue(Message, frozen=True):
    token: Token


class Locate(Message, frozen=True):
    token: Token


class Placed(Message, frozen=True):
    """Where a token's seat is. Also sent unasked, with the id of an enqueue that had to wait."""

    code: str | None = None
    id: str | None = None
    namesake: bool = False  # someone of the same name waits too, and will not be an opponent


class GetTables(Message, frozen=True):
    everything: bool = False  # unlisted and unattended ones too; it takes the services' key


class Tables(Message, frozen=True):
    tables: list[TableInfo]


class Person(Struct, frozen=True):
    name: Line
    doing: Doing = "idle"
    game: Line = ""


class Here(Message, frozen=True):
    """A peer tells of one of its people; with None, that they have gone."""

    id: Id
    person: Person | None


class GetPeople(Message, frozen=True):
    pass


class People(Message, frozen=True):
    people: list[Person]


class Chat(Message, frozen=True):
    """Sent to the lobby, which publishes it."""

    name: Line | None  # None for the operator; it takes the services' key
    text: Line


class GetCounts(Message, frozen=True):
    pass


class Counts(Message, frozen=True):
    tables: int  # unfinished
    players: int  # online at those tables
    queued: int
    people: int  # connected through a gateway or a terminal


class Upload(Message, frozen=True):
    """Add a deck or a level, or replace the one of that name. It takes the services' key."""

    game: Line
    name: Line
    data: bytes


class Uploaded(Message, frozen=True):
    name: str
    summary: str
    warnings: list[str]


class GetCatalog(Message, frozen=True):
    game: Line


class Catalog(Message, frozen=True):
    summaries: dict[str, str]  # by name


Messages = (
    Enqueue | Dequeue | Locate | Placed | GetTables | Tables | Here | GetPeople | People | Chat
    | GetCounts | Counts | Upload | Uploaded | GetCatalog | Catalog
)  # fmt: skip
