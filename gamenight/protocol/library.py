"""The lobby's messages about decks and levels, and who owns them.

`name` is what a table's option takes, and `title` is what people called it. With `as_operator`,
which takes the services' key, a request may change what belongs to the server or to the club.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from gamenight.rules.content import ReadOptions

from .addresses import LOBBY
from .base import Done, Message, Request, RequestId, ShortText
from .operation import Limit, Operation, Who

OWN_PREFIX = "my:"  # of the names of a player's own, so that they hide no others

NewOwner = Annotated[
    Literal["", "player", "club"], Meta(description="By default the club, if you are in one.")
]

FILES = Limit(200, 1 / 60, "Too many files have come from your address. Try again later.")
EDITS = Limit(1000, 1 / 2, "That is too many changes from your address. Slow down.")
READS = Limit(200, 1, "That is too many downloads from your address. Slow down.")


def _operation(action: str, limit: Limit, http: str = "", writes: bool = True) -> Operation:
    route = http and http.replace(" ", " /api/games/{game}/catalog/{name}").strip()
    about: dict[str, Any] = {"action": action, "limit": limit, "writes": writes}
    return Operation(to=LOBBY, http=route, bus_only=["as_operator"], **about)


class CatalogItem(Struct, frozen=True):
    """A deck or a level."""

    name: str
    title: str
    summary: str
    owner: Literal["built-in", "server", "club", "player"]
    is_empty: bool = False  # a deck with no cards yet, which no table can use
    is_shared: bool = False  # each member of the club adds cards, and sees only their own
    can_manage: bool = False  # the caller may rename, replace, export and remove it


class Catalog(Message, tag="catalog", frozen=True):
    summaries: dict[str, str]  # by name, of those that a table can use
    items: list[CatalogItem] = []


@Operation(to=LOBBY, name="catalog", http="GET /api/games/{game}/catalog")
class GetCatalog(Request[Catalog], tag="get_catalog", frozen=True):
    """A game's decks or levels."""

    game: ShortText
    club: ShortText = ""
    device: ShortText = ""


class Uploaded(Message, tag="uploaded", frozen=True):
    name: str
    summary: str
    warnings: list[str]


@Operation(to=LOBBY, who=Who.OPERATOR, action="add files", writes=True, limit=FILES)
class Upload(Request[Uploaded], tag="upload", frozen=True):
    """Add a deck or a level to the server's or the club's, or replace the one of that name."""

    game: ShortText
    name: ShortText
    data: bytes
    club: ShortText = ""
    device: ShortText = ""
    options: ReadOptions = ReadOptions()


@Operation(to=LOBBY, who=Who.SIGNED_IN, writes=True, limit=FILES)
class AddContent(Request[Uploaded], tag="add_content", frozen=True):
    """Add a deck or a level of your own, or of the club's. Its title must be new."""

    game: ShortText
    title: ShortText
    data: bytes
    options: ReadOptions = ReadOptions()
    owner: NewOwner = ""
    club: ShortText = ""
    device: ShortText = ""


@Operation(
    to=LOBBY, who=Who.SIGNED_IN, writes=True, limit=FILES, http="POST /api/games/{game}/decks"
)
class CreateDeck(Request[Uploaded], tag="create_deck", frozen=True):
    """Start a deck with no cards. To a club's `shared` one, each member adds their own unseen."""

    game: ShortText
    title: ShortText
    owner: NewOwner = ""
    shared: bool = False
    club: ShortText = ""
    device: ShortText = ""


class StoredContent(Message, tag="stored_content", frozen=True):
    item: CatalogItem
    value: Any  # the game's own form of it


@_operation("open", READS, "GET ", writes=False)
class GetContent(Request[StoredContent], tag="get_content", frozen=True):
    """A deck or a level, whole. Of a shared deck, you get only the cards that you added."""

    game: ShortText
    name: ShortText
    as_operator: bool = False
    club: ShortText = ""
    device: ShortText = ""


@_operation("replace", FILES)
class ReplaceContent(Request[Uploaded], tag="replace_content", frozen=True):
    """Replace a deck or a level with a file. In a shared deck, only your own cards are replaced."""

    game: ShortText
    name: ShortText
    data: bytes
    options: ReadOptions = ReadOptions()
    as_operator: bool = False
    club: ShortText = ""
    device: ShortText = ""


@_operation("change", EDITS)
class AddCards(Request[Uploaded], tag="add_cards", frozen=True):
    """Add a file's cards to a deck. Each takes the place of any card with the same word."""

    game: ShortText
    name: ShortText
    data: bytes
    options: ReadOptions = ReadOptions()
    instead_of: ShortText = ""  # the word of a card whose place the first of them takes
    as_operator: bool = False
    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""


@_operation("change", EDITS, "POST /remove-card")
class RemoveCard(Request[Uploaded], tag="remove_card", frozen=True):
    """Take the card with this word out of a deck."""

    game: ShortText
    name: ShortText
    word: ShortText
    as_operator: bool = False
    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""


@_operation("rename", EDITS, "POST /rename")
class RenameContent(Request[Uploaded], tag="rename_content", frozen=True):
    """Give a deck or a level a new title, and so a new name. The old name goes on working."""

    game: ShortText
    name: ShortText
    title: ShortText
    as_operator: bool = False
    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""


@_operation("remove", EDITS, "POST /remove")
class RemoveContent(Request[Done], tag="remove_content", frozen=True):
    """Remove a deck or a level. Games under way and replays keep what they used."""

    game: ShortText
    name: ShortText
    as_operator: bool = False
    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""
