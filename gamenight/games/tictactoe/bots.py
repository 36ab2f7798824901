"""Tic-tac-toe bots."""

from collections.abc import Sequence
from functools import cache

from gamenight import Bot

from .rules import MARKS, Board, Mark, Marked, three_in_a_row


class Perfect(Bot[Mark, Board, Marked]):
    """Never loses, and wins as soon as it can."""

    def move(self, view: Board, moves: Sequence[Mark]) -> Mark:
        value = {move: _negamax(tuple(view.cells), self.seat, move.cell) for move in moves}
        best = max(value.values())
        return self.random.choice([move for move in moves if value[move] == best])


@cache
def _negamax(cells: tuple[str | None, ...], seat: int, cell: int) -> int:
    """Return the value to a seat of marking a cell, with best play after it."""
    after = (*cells[:cell], MARKS[seat], *cells[cell + 1 :])
    free = [other for other, mark in enumerate(after) if not mark]
    if three_in_a_row(after):
        return 1 + len(free)
    return -max((_negamax(after, 1 - seat, reply) for reply in free), default=0)
