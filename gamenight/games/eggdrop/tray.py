"""Simulates rolling eggs, and scores them.

A set of cells is a bitboard, an integer with a bit for each cell, so that all eggs move in a
few operations however many there are, and a position is cheap to keep and to compare.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import lshift, rshift
from typing import NamedTuple

from .level import EGG, FULL_NEST, GRASS, HOLE, NEST, PAN, Rows

MOVES = "lrfb"
NEST_POINTS = 10
PAN_POINTS = -5

Position = tuple[int, int]  # the eggs, and the empty nests

_TILE_CHANGES = [
    bytes.maketrans(b"01", bytes([0, ord(tile) - ord(bare)]))
    for tile, bare in ((EGG, GRASS), (NEST, FULL_NEST))
]


class Slide(NamedTuple):
    """One tilt, which gives any of its frames without going through the earlier ones."""

    start: Position
    # How far an egg on each cell would roll, in binary: a bitboard for each digit, lowest first.
    distances: list[int]
    forward: Callable[[int, int], int]
    step: int
    ground: int  # the cells where an egg is not caught

    def count_frames(self) -> int:
        """Return how far the egg that rolls furthest goes."""
        eggs, furthest = self.start[0], 0
        for digit, cells in reversed(list(enumerate(self.distances))):
            if further := eggs & cells:
                eggs, furthest = further, furthest + 2**digit
        return furthest

    def frame(self, number: int) -> Position:
        """Return the position after this many frames, up to `count_frames()`."""
        eggs = rolling = self.start[0]
        for digit, cells in enumerate(self.distances):  # leaves the eggs with distance >= number
            rolling = rolling & cells if number >> digit & 1 else rolling | eggs & cells
        return self._land(self._stop(eggs ^ rolling) | self.forward(rolling, number * self.step))

    def end(self) -> Position:
        return self._land(self._stop(self.start[0]))

    def _stop(self, eggs: int) -> int:
        # Going by the low digits of its distance leaves an egg where the high digits are the same.
        for digit, cells in enumerate(self.distances):
            if moving := eggs & cells:
                eggs = eggs ^ moving | self.forward(moving, self.step << digit)
        return eggs

    def _land(self, eggs: int) -> Position:
        nests = self.start[1]
        filled = eggs & nests
        return eggs & self.ground, nests ^ filled if filled else nests


class Tray:
    """The fixed tiles of a level. Its methods take and return the positions of eggs and nests."""

    def __init__(self, rows: Rows) -> None:
        self._lengths = [len(row) for row in rows]
        # A hole after each row keeps an egg from rolling round into the next.
        self._stride = stride = max(self._lengths) + 1
        tiles = "".join(row.ljust(stride, HOLE) for row in rows)
        bare = tiles.replace(EGG, GRASS).replace(NEST, FULL_NEST)
        self._bare = int.from_bytes(bare.encode(), "little")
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
        self._ground = self._floor ^ self._pans
        self._lanes = {move: self._find_lanes(move) for move in MOVES}

    def roll(self, position: Position, move: str) -> Iterator[Position]:
        """Yield the position after each frame of a tilt, or nothing if no egg moves.

        On a small tray, this is quicker than `slide`.
        """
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

    def slide(self, position: Position, move: str) -> Slide:
        """Work out a tilt in a few hundred operations at most, however far the eggs roll."""
        forward, backward, step = self._shifts[move]
        lanes, doomed = self._lanes[move]
        eggs, nests = position
        # An egg rolls one cell for each of these ahead of it in its lane, its own cell included.
        room = self._ground ^ eggs | nests | doomed
        distances = []
        while room:
            odd = room  # becomes the cells from which that count is odd
            for reach, cells in lanes:
                odd ^= backward(odd, reach) & cells
            distances.append(odd)
            room ^= room & odd  # keeping every second cell halves the counts
        return Slide(position, distances, forward, step, self._ground)

    def rows(self, position: Position) -> Rows:
        # With a byte for each cell, one addition changes all the tiles of a kind.
        total = self._bare
        for cells, change in zip(position, _TILE_CHANGES, strict=True):
            total += int.from_bytes(f"{cells:b}".encode().translate(change))
        tiles = total.to_bytes(self.size, "little").decode()
        starts = range(0, self.size, self._stride)
        return tuple([tiles[at : at + n] for at, n in zip(starts, self._lengths, strict=True)])

    def _find_lanes(self, move: str) -> tuple[list[tuple[int, int]], int]:
        """Return the cells with a clear run of 1, 2, 4... ahead, and those that lead to a pan."""
        _, backward, reach = self._shifts[move]
        cells = self._ground & backward(self._floor | self.start[1], reach)
        lanes, doomed = [], self._pans
        while cells:
            lanes.append((reach, cells))
            doomed |= backward(doomed, reach) & cells
            cells &= backward(cells, reach)
            reach *= 2
        return lanes, doomed ^ self._pans


tray_for = lru_cache(maxsize=64)(Tray)  # the largest takes 250 KB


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
