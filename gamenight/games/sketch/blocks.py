"""Draws a picture in block characters."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise, product
from math import ceil, dist

from gamenight import Ink, Screen

from .canvas import COLOURS, HEIGHT, PEN_WIDTHS, WIDTH, Stroke, whole_lines

COLUMNS = 44  # so that it fits 24 rows, with the word and the prompt
ERASER = COLOURS.index("eraser")
INKS: list[tuple[Ink, ...]] = [
    (), ("red",), ("yellow",), ("green",), ("blue",), ("magenta",), ("yellow", "dim"),
]  # fmt: skip

Pixel = tuple[int, int]


def draw_picture(strokes: Iterable[Stroke], screen: Screen) -> str:
    """Each character is two pixels, one above the other, and has one colour."""
    columns = max(8, min(COLUMNS, screen.width - 3))
    scale = columns / (WIDTH + 1)
    pixels: dict[Pixel, int] = {}
    for colour, width, _, path in whole_lines(strokes):
        size = range(max(1, round(PEN_WIDTHS[width] * scale)))
        for (x, y), dx, dy in product(set(_trace(path, scale)), size, size):
            pixels[x + dx - len(size) // 2, y + dy - len(size) // 2] = colour
    shapes, edge, side = screen.pick(" ▀▄█", " '.#"), screen.pick("─", "-"), screen.pick("│", "|")

    def cell(x: int, y: int) -> tuple[int, str]:
        upper, lower = pixels.get((x, y), ERASER), pixels.get((x, y + 1), ERASER)
        return min(upper, lower) % ERASER, shapes[(upper != ERASER) + 2 * (lower != ERASER)]

    def row(y: int) -> str:
        runs = groupby((cell(x, y) for x in range(columns)), key=lambda each: each[0])
        return "".join(screen.paint("".join(c for _, c in run), *INKS[ink]) for ink, run in runs)

    rows = [side + row(y) + side for y in range(0, ceil(HEIGHT * scale), 2)]
    return "\n".join([f" {edge * columns}", *rows, f" {edge * columns}"])


def _trace(path: tuple[int, ...], scale: float) -> Iterator[Pixel]:
    points = [(x * scale, y * scale) for x, y in zip(path[::2], path[1::2], strict=True)]
    for (x, y), (to_x, to_y) in pairwise([*points, points[-1]]):
        steps = ceil(dist((x, y), (to_x, to_y))) or 1
        for step in range(steps):
            yield int(x + (to_x - x) * step / steps), int(y + (to_y - y) * step / steps)
