"""Simulates rolling eggs, and scores them.

A set of cells is a bitboard, an integer with a bit for each cell, so that all eggs move in a
few operations however many there are, and a position is cheap to keep and to compare.
"""

from collections.abc import Iterator
from operator import lshift, rshift

from .level import EGG, FULL_NEST, GRASS, HOLE, NEST, PAN, Rows

MOVES = "lrfb"
NEST_POINTS = 10
PAN_POINTS = -5

Position = tuple[int, int]  # the eggs, and the empty nests


class Tray:
    """The fixed tiles of a level. Its methods take and return the positions of eggs and nests."""

    def __init__(self, rows: Rows) -> None:
        self._lengths = [len(row) for row in rows]
        # A hole after each row keeps an egg from rolling round into the next.
        self._stride = stride = max(self._lengths) + 1
        tiles = "".join(row.ljust(stride, HOLE) for row in rows)
        self._bare = tiles.replace(EGG, GRASS).replace(NEST, FULL_NEST)
        self._pans = _cells(tiles, PAN)
        self._floor = _cells(tiles, GRASS + EGG + PAN)
        self._shifts = {
            "l": (rshift, lshift, 1),
            "r": (lshift, rshift, 1),
            "f": (rshift, lshift, stride),
            "b": (lshift, rshift, stride),
        }
        self.size = len(tiles)
        self.start: Position = _cells(tiles, EGG), _cells(tiles, NEST)

    def roll(self, position: Position, move: str) -> Iterator[Position]:
        """Yield the position after each frame of a tilt, or nothing if no egg moves."""
        forward, backward, step = self._shifts[move]
        rolling, nests = position
        resting, free, traps = 0, self._floor | nests, self._pans | nests
        while rolling:
            if stopped := rolling ^ (rolling & backward(free, step)):
                # The eggs lined up behind stop too. Each round doubles how far back that reaches.
                chain, reach = rolling, step
                while behind := chain & backward(stopped, reach):
                    stopped |= behind
                    chain &= backward(chain, reach)
                    reach *= 2
                rolling ^= stopped
                if not rolling:
                    return
                resting |= stopped
                free ^= stopped
            rolling = forward(rolling, step)
            if caught := rolling & traps:
                filled = caught & nests
                rolling ^= caught
                nests ^= filled
                free ^= filled
            yield rolling | resting, nests

    def tilt(self, position: Position, move: str) -> Position:
        for frame in self.roll(position, move):
            position = frame
        return position

    def rows(self, position: Position) -> Rows:
        tiles = list(self._bare)
        for cells, tile in zip(position, (EGG, NEST), strict=True):
            bits = f"{cells:b}"[::-1]
            index = -1
            while (index := bits.find("1", index + 1)) >= 0:
                tiles[index] = tile
        starts = range(0, self.size, self._stride)
        return tuple(
            "".join(tiles[start : start + length])
            for start, length in zip(starts, self._lengths, strict=True)
        )


def count_landed(before: Position, after: Position) -> tuple[int, int]:
    """Return how many eggs went into nests, and how many into pans."""
    nested = before[1].bit_count() - after[1].bit_count()
    return nested, before[0].bit_count() - after[0].bit_count() - nested


def points(nested: int, fried: int, moves_left: int | None) -> int:
    """Return the score of one tilt. `moves_left` includes that tilt."""
    return nested * (NEST_POINTS + (moves_left or 0)) + fried * PAN_POINTS


def _cells(tiles: str, kinds: str) -> int:
    bits = {ord(tile): "1" if tile in kinds else "0" for tile in set(tiles)}
    return int(tiles.translate(bits)[::-1], 2)
