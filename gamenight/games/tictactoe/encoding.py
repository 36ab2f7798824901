"""Tic-tac-toe in numbers, for learning environments."""

from gamenight import Encoding

from .rules import MARKS, Board, Mark, Marked


class TicTacToeEncoding(Encoding[Mark, Board, Marked]):
    """The seat's own nine cells, then its opponent's."""

    actions = [Mark(cell) for cell in range(9)]

    def observe(self, view: Board) -> list[bool]:
        return [mark == MARKS[seat] for seat in self.seats for mark in view.cells]
