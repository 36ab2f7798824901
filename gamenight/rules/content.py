"""Decks and levels, and the storage in which the server keeps them for a game."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")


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


Shelf = GameStorage  # its earlier name
