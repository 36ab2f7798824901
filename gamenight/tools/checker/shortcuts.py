"""Tells the steps that cut a game short, such as resigning, from those that finish it."""

from typing import Any

from gamenight.core.model import Result
from gamenight.rules.local_table import LocalTable

from .driver import Step
from .watchdog import Hang

MAX_OPENING_MOVES = 100


class Shortcuts:
    """Learns the shortcuts of one game as it is played, by trying steps on copies of its table.

    A step that ends the game is a shortcut if the result is a forfeit, if no step of its kind has
    been taken before, or if it would have ended the game as its seat's first move. So resigning is
    one, and checkmate is not.
    """

    def __init__(self, table: LocalTable) -> None:
        self._table = table
        self._taken: set[str] = set()
        self._ending_at_once: dict[int, list[Any]] = {}  # actions, by seat

    def note(self, step: Step) -> None:
        self._taken.add(step.kind)

    def includes(self, step: Step) -> bool:
        if step.verb == "compute":
            return False
        is_first = step.verb == "move" and step.seat not in self._ending_at_once
        if is_first and (moves := self._table.moves(step.seat)[:MAX_OPENING_MOVES]):
            ending = [move for move in moves if self._result_of(step._replace(action=move))]
            self._ending_at_once[step.seat] = ending
        if step.kind not in self._taken or step.action in self._ending_at_once.get(step.seat, ()):
            return self._result_of(step) is not None
        # Trying every step is slow, and only a game that plays on is likely to declare a forfeit.
        result = self._result_of(step) if self._table.game.plays_on else None
        return result is not None and result.forfeit

    def _result_of(self, step: Step) -> Result | None:
        copy = self._table.fork(None)
        try:
            step.take(copy)
        except (Exception, SystemExit, Hang):  # it is for the real table to show a fault
            return None
        return copy.result
