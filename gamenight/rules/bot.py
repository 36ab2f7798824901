"""The interface of a bot, which knows only what a person in its seat would."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Generic, TypeVar

from gamenight.core.model import Player

Action = TypeVar("Action")
View = TypeVar("View")
Event = TypeVar("Event")


class Bot(ABC, Generic[Action, View, Event]):
    """A strategy that plays one seat of one game.

    Each game makes a new instance with no arguments, and then sets the attributes below. A bot that
    raises, hangs or keeps moving illegally forfeits.
    """

    seat: int
    random: Random  # seeded in a battle, so that a game can be repeated
    options: Mapping[str, Any]  # the table's
    players: Sequence[Player]  # as they were when the bot sat down

    @abstractmethod
    def move(self, view: View, moves: Sequence[Action]) -> Action | None:
        """Choose a move. Return None to pass up a chance to move out of turn."""

    def on_event(self, event: Event) -> None:
        """Receive each event that the seat may see, in order, before the next call of `move`."""

    def pause_s(self, view: View) -> float:
        """How long to wait before a move when there are people at the table."""
        return 1.0


class RandomBot(Bot[Any, Any, Any]):
    """A bot that picks one of the listed moves at random."""

    def move(self, view: Any, moves: Sequence[Any]) -> Any:
        return self.random.choice(moves)
