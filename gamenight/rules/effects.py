"""How rules reach what lies outside their table: content, lasting memory and slow computation.

The server runs an errand once and writes its answer in the journal. A replay delivers the
written answer, so nothing that changes on the server afterwards can change the game.
"""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from .content import GameStorage

if TYPE_CHECKING:
    from .context import Context


class _Effect(Struct, frozen=True):
    def deliver(self, state: Any, answer: Any, table: "Context[Any]") -> None:
        """Put the answer into the state. It has the type that `run` is annotated to return."""


class Lookup(_Effect, frozen=True):
    """Reads and writes the shelf, in the transaction of the step that sent it, one at a time."""

    @abstractmethod
    def run(self, shelf: GameStorage) -> Any: ...


class Computation(_Effect, frozen=True):
    """Runs in a process of its own while play goes on. It must bound its own work."""

    @abstractmethod
    def run(self) -> Any: ...


Effect = Lookup | Computation
