"""Decks and levels, and the storage in which the server keeps them for a game."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Content(Struct, frozen=True):
    """What was read from a deck or a level."""

    value: Any
    summary: str  # as in "405 cards"
    warnings: list[str] = []


class GameStorage(Protocol):
    """What the server keeps for one game."""

    def catalog(self) -> Mapping[str, str]:
        """The digest of each piece of content, by name: built-in ones first, then by age."""

    def content(self, digest: str, kind: type[T]) -> T:
        """A `Content.value`, not to be modified. What a digest stands for never changes."""

    def recall(self) -> Mapping[str, Any]:
        """All that has been remembered."""

    def remember(self, values: Mapping[str, Any]) -> None:
        """Keep JSON values beyond this table and this run of the server. None forgets a key."""


Shelf = GameStorage  # its earlier name
