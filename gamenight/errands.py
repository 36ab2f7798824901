"""How rules reach what lies outside their table: content, lasting memory and slow computation.

The server runs an errand once and writes its answer in the journal. A replay delivers the
written answer, so nothing that changes on the server afterwards can change the game.
"""

from abc import abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from msgspec import Struct

if TYPE_CHECKING:
    from .game import Context

T = TypeVar("T")


class Content(Struct, frozen=True):
    """What was read from a deck or a level."""

    value: Any
    summary: str  # as in "405 cards"
    warnings: list[str] = []


class Shelf(Protocol):
    """What the server keeps for one game."""

    def catalog(self) -> Mapping[str, str]:
        """The digest of each piece of content, by name: built-in ones first, then by age."""

    def content(self, digest: str, kind: type[T]) -> T:
        """A `Content.value`, not to be modified. What a digest stands for never changes."""

    def recall(self) -> Mapping[str, Any]:
        """All that has been remembered."""

    def remember(self, values: Mapping[str, Any]) -> None:
        """Keep JSON values beyond this table and this run of the server. None forgets a key."""


class _Errand(Struct, frozen=True):
    def deliver(self, state: Any, answer: Any, table: "Context[Any]") -> None:
        """Put the answer into the state. It has the type that `run` is annotated to return."""


class Lookup(_Errand, frozen=True):
    """Reads and writes the shelf, in the transaction of the step that sent it, one at a time."""

    @abstractmethod
    def run(self, shelf: Shelf) -> Any: ...


class Computation(_Errand, frozen=True):
    """Runs in a process of its own while play goes on. It must bound its own work."""

    @abstractmethod
    def run(self) -> Any: ...


Errand = Lookup | Computation
