"""Drives a local table by steps, and replays them."""

from typing import Any, Literal, NamedTuple

from gamenight.core.model import Player
from gamenight.rules.effects import Effect
from gamenight.rules.game import AnyGame
from gamenight.rules.local_table import LocalTable


class Step(NamedTuple):
    """One thing that happens at a table. As data, it can be repeated or left out."""

    verb: Literal["start", "move", "expire", "compute", "join", "drop", "return", "leave"]
    seat: int = 0  # for `start`, how many seats there are
    action: Any = None
    after_s: float = 0.0  # the time that passes first

    @property
    def kind(self) -> str:
        """The name of a move's type, or else the verb."""
        return type(self.action).__name__ if self.verb == "move" else self.verb

    def __str__(self) -> str:
        return {
            "start": "the game starts",
            "move": f"seat {self.seat}: {self.action!r}",
            "expire": "the deadline comes",
            "compute": "a computation finishes",
            "join": "someone joins",
        }.get(self.verb, f"seat {self.seat} {self.verb}s")

    def take(self, table: LocalTable) -> None:
        due, clock = table.match.deadline() if table.match.is_set_up else None, table.match.table
        now = clock.now
        if due is None or now + self.after_s < due:
            clock.now += self.after_s
        try:
            match self.verb:
                case "start":
                    table.begin(Player(f"Player{seat}") for seat in range(self.seat))
                case "move":
                    table.act(self.seat, self.action)
                case "expire":
                    table.expire()
                case "compute":
                    table.compute()
                case "join":
                    table.sit(f"Player{len(table.players)}")
                case _:
                    table.change(self.seat, online=self.verb == "return", left=self.verb == "leave")
        except BaseException:
            clock.now = now  # a refused move is not in the journal
            raise


class ReplayTable(LocalTable):
    """A table that repeats another, and takes the answers to its effects from it."""

    def __init__(self, game: AnyGame, options: Any, seed: bytes, answers: list[Any]) -> None:
        super().__init__(game, options, seed, None)
        self._recorded = answers

    def _answer(self, effect: Effect) -> Any:
        self.answers.append(self._recorded[len(self.answers)])
        return self.answers[-1]
