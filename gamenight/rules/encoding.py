"""The interface by which a game describes itself in numbers, for learning environments."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, Generic

from .bot import Action, Event, View


class Encoding(ABC, Generic[Action, View, Event]):
    """Turns one seat's views into numbers, and its moves into positions in a fixed list.

    Each seat has a new instance for each game, so it may remember events.
    """

    actions: Sequence[Hashable]  # the key of every move that an agent may ever choose

    def __init__(self, options: Any, seats: Sequence[int]) -> None:
        self.options = options  # the game's `Options`
        self.seats = seats  # this seat first, then the others in order

    @abstractmethod
    def observe(self, view: View) -> Sequence[float]:
        """Return numbers from 0 to 1: always as many, for the same options and number of seats.

        The view may be the game's own state: do not change it or keep it.
        """

    def key(self, view: View, move: Action) -> Hashable:
        """Return a listed move's entry in `actions`. A move that has none is not offered."""
        return move

    def on_event(self, event: Event) -> None:
        """Receive each event that the seat may see, in order, before the next `observe`."""
