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
    """One instance plays one game. It is made with no arguments, then given these."""

    seat: int
    random: Random  # seeded in a battle, so that a game can be repeated
    options: Mapping[str, Any]  # the table's
    players: Sequence[Player]  # as they were when the bot sat down

    @abstractmethod
    def move(self, view: View, moves: Sequence[Action]) -> Action | None:
        """Choose a move. None lets a chance to move out of turn go by."""

    def on_event(self, event: Event) -> None:
        """Hear each of the game's events, in order, before being asked for the next move."""

    def pause_s(self, view: View) -> float:
        """How long to wait before a move when there are people at the table."""
        return 1.0

    def _wants_events(self) -> bool:
        """A battle saves copying them for a bot that would do nothing with them."""
        return getattr(self.on_event, "__func__", None) is not Bot.on_event


class RandomBot(Bot[Any, Any, Any]):
    """Plays any of the moves on offer."""

    def move(self, view: Any, moves: Sequence[Any]) -> Any:
        return self.random.choice(moves)
