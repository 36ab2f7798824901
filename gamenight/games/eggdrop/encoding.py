"""Eggdrop in numbers, for learning environments."""

from gamenight import Encoding, Invalid

from .level import EGG, FULL_NEST, GRASS, HOLE, NEST, PAN, WALL
from .messages import Action, Done, Event, Tilt, View
from .tray import MOVES

SIDE = 16  # every built-in level fits
TILES = (WALL, GRASS, EGG, NEST, FULL_NEST, PAN)
MAX_MOVES_SHOWN = 50


class EggdropEncoding(Encoding[Action, View, Event]):
    """A plane for each kind of tile, then the moves left. Undo and hints are not offered."""

    actions = [*map(Tilt, MOVES), Done()]

    def observe(self, view: View) -> list[float]:
        rows = view.board.rows if view.board else ()
        if len(rows) > SIDE or any(len(row) > SIDE for row in rows):
            raise Invalid(f"This level is too large to encode: {SIDE} x {SIDE} is the most.")
        cells = "".join(row.ljust(SIDE, HOLE) for row in rows).ljust(SIDE * SIDE, HOLE)
        left = view.board.moves_left if view.board else None
        moves = 1.0 if left is None else min(1.0, left / MAX_MOVES_SHOWN)
        return [*(cell == tile for tile in TILES for cell in cells), moves]
