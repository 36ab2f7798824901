"""Tic-tac-toe in numbers, for learning environments."""

from array import array
from collections.abc import Sequence
from functools import cache

from gamenight import Encoding

from .rules import MARKS, Board, Mark, Marked


class TicTacToeEncoding(Encoding[Mark, Board, Marked]):
    """The seat's own nine cells, then its opponent's."""

    actions = [Mark(cell) for cell in range(9)]

    def observe(self, view: Board) -> Sequence[float]:
        return _planes(self.seats[0], *view.cells)


@cache  # there are 5,478 boards
def _planes(seat: int, *cells: str | None) -> Sequence[float]:
    return array("f", [cell == MARKS[owner] for owner in (seat, 1 - seat) for cell in cells])
