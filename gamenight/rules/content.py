"""Decks and levels, and the storage in which the server keeps them for a game."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Protocol, TypeVar

from msgspec import Meta, Struct

from gamenight.core.sanitize import name_key
from gamenight.errors import Invalid

T = TypeVar("T")

# Dealing remembers a count of all cards ever dealt, and for each word that count when it was last
# shown. The key is the word, so that it survives editing and mixing decks.
DEALS = "deals"
SEEN = "seen:"


class AnyCard(Struct, frozen=True, gc=False):
    """The part of a card that dealing looks at."""

    word: str


def seen_key(word: str) -> str:
    return SEEN + name_key(word)


def _choice(description: str) -> Meta:
    return Meta(max_length=1000, description=description)


Encoding = Annotated[str, _choice("The text's encoding, such as windows-1250.")]
Sheet = Annotated[str, _choice("The name of a workbook's sheet.")]
Separator = Annotated[str, _choice("What ends the word: , ; | : = - or tab.")]
HasHeader = Annotated[bool, Meta(description="Whether the first row names columns.")] | None
WordColumn = Annotated[str, _choice("The word's column, by number or name.")]
ForbiddenColumns = Annotated[str, _choice("The forbidden words' columns, as in 3-7 or 2,4.")]


class ReadOptions(Struct, frozen=True):
    """What a user says about a file. The reader works out whatever is left empty."""

    encoding: Encoding = ""
    sheet: Sheet = ""
    separator: Separator = ""
    header: HasHeader = None
    word: WordColumn = ""
    forbidden: ForbiddenColumns = ""


class Column(Struct):
    """A column of a table that was read."""

    name: str  # from the header, if there is one
    samples: list[str]
    role: str = ""  # the field of `ReadOptions` that it was taken for; empty if it is left out


class Layout(Struct):
    """How a reader took a file, so that the user can choose otherwise. Empty fields are unused."""

    encoding: str = ""
    sheet: str = ""
    sheets: list[str] = []
    separator: str = ""
    header: bool = False
    columns: list[Column] = []


class Content(Struct, frozen=True):
    """A deck or a level, as `Game.read_content` parsed it from a file."""

    value: Any
    summary: str  # as in "405 cards"
    warnings: list[str] = []
    notes: list[str] = []  # what else its author would like to know, such as a level's par
    layout: Layout | None = None


class Unreadable(Invalid):
    """A reader's refusal, with what it had found out: other `ReadOptions` may get further."""

    def __init__(self, message: str, layout: Layout | None = None) -> None:
        super().__init__(message)
        self.layout = layout


class GameStorage(Protocol):
    """One game's storage on the server: its decks and levels, and values that it saves."""

    def catalog(self) -> Mapping[str, str]:
        """The digest of each piece of content, by name: built-in ones first, then by age.

        A name that something had before it was renamed is found too, but is not listed.
        """

    def content(self, digest: str, kind: type[T]) -> T:
        """The `Content.value` that has this digest. It never changes; do not modify it."""

    def recall(self) -> Mapping[str, Any]:
        """Every value that `remember` has saved, by key."""

    def remember(self, values: Mapping[str, Any]) -> None:
        """Save JSON values, which outlast the table and a restart. None deletes a key."""

    def bests(self, player: str) -> Mapping[str, int]:
        """The personal bests of the player with this id, by key, whatever the club."""

    def raise_bests(self, player: str, scores: Mapping[str, int]) -> None:
        """Save each score that is higher than the player's best under its key."""

    def count_cards(self, digests: Sequence[str]) -> tuple[int, int]:
        """How many cards these decks have, and how many of them `deal_card` has never dealt.

        A deck is content that is a list of objects with a `word`. A word that is in several decks
        is one card, taken from the last.
        """

    def deal_card(self, digests: Sequence[str], kind: type[T], roll: int) -> tuple[T, bool]:
        """Deal an unseen card, or else the one dealt longest ago, and say if it is a repeat.

        `roll`, from 0 to 2**64 - 1, chooses among the unseen ones.
        """


Shelf = GameStorage  # its earlier name
