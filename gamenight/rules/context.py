"""What a game's rules may know of their table, and do to it."""

from collections.abc import Collection, Sequence
from typing import Any, Generic, TypeVar

from gamenight.core.model import Player

from .dice import Dice
from .effects import Effect

Options = TypeVar("Options")


class Context(Generic[Options]):
    """The table, as the rules see it."""

    def __init__(self, options: Options, seed: bytes, players: Sequence[Player], version: int):
        self.options = options
        self.players = players
        self.version = version  # of the rules, when the table was made
        self.host: int | None = None
        self.now = 0.0  # in seconds; stands still while the server is down or the game is paused
        self._seed = seed
        self._steps = 0
        self._dice: Dice | None = None
        self._events: list[tuple[Any, Collection[int] | None]] = []
        self._effects: list[Effect] = []

    @property
    def dice(self) -> Dice:
        # Seeded anew at each step, so that rolls made for a refused move leave no trace.
        if self._dice is None:
            self._dice = Dice(self._seed + self._steps.to_bytes(8))
        return self._dice

    def emit(self, event: object, to: Collection[int] | None = None) -> None:
        """Tell everyone, spectators included, or only the seats in `to`.

        An audience gets its new view with the event. When all of a step's events are private,
        nobody else learns that there was a step.
        """
        self._events.append((event, to))

    def send(self, errand: Effect) -> None:
        """Have the server do what rules may not. The answer comes as a later step."""
        self._effects.append(errand)
