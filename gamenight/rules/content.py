"""Decks and levels, and the storage in which the server keeps them for a game."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from gamenight.core.sanitize import name_key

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


class Content(Struct, frozen=True):
    """A deck or a level, as `Game.read_content` parsed it from a file."""

    value: Any
    summary: str  # as in "405 cards"
    warnings: list[str] = []


class GameStorage(Protocol):
    """One game's storage on the server: its decks and levels, and values that it saves."""

    def catalog(self) -> Mapping[str, str]:
        """The digest of each piece of content, by name: built-in ones first, then by age."""

    def content(self, digest: str, kind: type[T]) -> T:
        """The `Content.value` that has this digest. It never changes; do not modify it."""

    def recall(self) -> Mapping[str, Any]:
        """Every value that `remember` has saved, by key."""

    def remember(self, values: Mapping[str, Any]) -> None:
        """Save JSON values, which outlast the table and a restart. None deletes a key."""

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
