"""The `Level` type, and the ASCII and emoji characters for its tiles."""

from msgspec import Struct

WALL, GRASS, EGG, NEST, FULL_NEST, PAN, HOLE = "#", ".", "0", "O", "@", "P", " "
EMOJI = {WALL: "🧱", GRASS: "🟩", EGG: "🥚", NEST: "🪹", FULL_NEST: "🪺", PAN: "🍳"}

MAX_SIDE = 200
MAX_MOVES = 10_000  # also where a level with no limit stops

Rows = tuple[str, ...]  # in the ASCII alphabet; a short row ends in holes


class Level(Struct, frozen=True):
    rows: Rows
    moves: int | None  # None for no limit, and so no bonus
    par: int | None = None  # the best possible score, where it has been proved

    @property
    def summary(self) -> str:
        eggs = sum(row.count(EGG) for row in self.rows)
        moves = "any number of moves" if self.moves is None else pluralize(self.moves, "move")
        return f"{len(self.rows)} x {max(map(len, self.rows))}, {pluralize(eggs, 'egg')}, {moves}"


def pluralize(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if abs(number) == 1 else 's'}"
