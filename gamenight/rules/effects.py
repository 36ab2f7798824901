"""Effects: work that rules ask the server to do, such as reading storage or a slow computation.

The server runs an effect once and writes its answer in the journal. A replay delivers the written
answer, so nothing that changes on the server afterwards can change the game.
"""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from .content import GameStorage

if TYPE_CHECKING:
    from .context import Context


class _Effect(Struct, frozen=True):
    """The base of `Lookup` and `Computation`."""

    def deliver(self, state: Any, answer: Any, table: "Context[Any]") -> None:
        """Put the answer into the state. It has the type that `run` is annotated to return."""


class Lookup(_Effect, frozen=True):
    """An effect that reads and writes the game's storage, in its step's transaction."""

    @abstractmethod
    def run(self, shelf: GameStorage) -> Any:
        """Return the answer, which is stored as JSON. Lookups run one at a time."""


class Computation(_Effect, frozen=True):
    """An effect that runs in another process while play goes on. It must bound its own work."""

    @abstractmethod
    def run(self) -> Any: ...


Effect = Lookup | Computation
