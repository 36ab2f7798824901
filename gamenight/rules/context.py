"""The object through which a game's rules read their table and act on it."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from typing import Any, Generic, TypeVar

from gamenight.core.model import Player

from .carry import person_key
from .dice import Dice
from .effects import Effect

Options = TypeVar("Options")


class Context(Generic[Options]):
    """The `table` that rules are given: its options, players, clock, dice and events."""

    def __init__(
        self,
        options: Options,
        seed: bytes,
        players: Sequence[Player],
        version: int,
        carried: Mapping[str, Any] | None = None,
    ):
        self.options = options
        self.players = players
        self.version = version  # of the rules, when the table was made
        self.host: int | None = None
        self.now = 0.0  # in seconds; stands still while the server is down or the game is paused
        self._carried = carried or {}
        self._seed = seed
        self._steps = 0
        self._dice: Dice | None = None
        self._events: list[tuple[Any, Collection[int] | None]] = []
        self._effects: list[Effect] = []

    @property
    def dice(self) -> Dice:
        """The source of chance. It is seeded anew at each step, so a refused move uses none up."""
        if self._dice is None:
            self._dice = Dice(self._seed + self._steps.to_bytes(8))
        return self._dice

    def carried(self, seat: int) -> Any:
        """What `Game.carry_over` noted at this person's last table, as plain data; or None."""
        return deepcopy(self._carried.get(person_key(self.players[seat])))

    def emit(self, event: object, to: Collection[int] | None = None) -> None:
        """Send an event to everyone, spectators included, or only to the seats in `to`.

        An audience gets its new view with the event. When all of a step's events are private,
        nobody else learns that there was a step.
        """
        self._events.append((event, to))

    def send(self, errand: Effect) -> None:
        """Have the server run a `Lookup` or a `Computation`. The answer comes as a later step."""
        self._effects.append(errand)
