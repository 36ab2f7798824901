"""Draws pictures in block characters."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, product
from math import ceil

from gamenight import Ink, Screen

from .canvas import COLOURS, HEIGHT, PEN_WIDTHS, WIDTH, Stroke, whole_lines

COLUMNS = 44  # so that it fits 24 rows, with the word and the prompt
THUMBNAIL_COLUMNS = 24
PIXELS_PER_COLUMN = 150  # that are traced, at most: a scribble gets gaps, and holds nobody up
ERASER = COLOURS.index("eraser")
INKS: list[tuple[Ink, ...]] = [
    (), ("red",), ("yellow",), ("green",), ("blue",), ("magenta",), ("yellow", "dim"),
]  # fmt: skip

Pixel = tuple[int, int]


def draw_picture(strokes: Iterable[Stroke], screen: Screen, columns: int = COLUMNS) -> str:
    """Each character is two pixels, one above the other, and has one colour."""
    columns = max(8, min(columns, screen.width - 3))
    return _draw(tuple(strokes), columns, Screen(screen.colour, screen.unicode))


def columns_for(height: int | None) -> int:
    """The width of a picture that fits so many rows, with its frame and its word."""
    return COLUMNS if height is None else min(COLUMNS, (height - 3) * 2 * WIDTH // HEIGHT)


def draw_gallery(pictures: Sequence[tuple[Sequence[Stroke], str, str]], screen: Screen) -> str:
    """Draw small pictures side by side, each over its word and its drawer's name."""
    width = THUMBNAIL_COLUMNS + 2
    across, rows = max(1, (screen.width - 1) // width), list[str]()
    blocks = [
        draw_picture(strokes, screen, THUMBNAIL_COLUMNS).split("\n")
        + [f" {caption}"[: width - 1].ljust(width) for caption in (word, f"by {name}")]
        for strokes, word, name in pictures
    ]
    for first in range(0, len(blocks), across):
        rows += map("".join, zip(*blocks[first : first + across], strict=True))
    return "\n".join(map(str.rstrip, rows))


@lru_cache(maxsize=64)  # a table's terminals all draw the same
def _draw(strokes: tuple[Stroke, ...], columns: int, screen: Screen) -> str:
    pixels, height = _pixels(strokes, columns), ceil(HEIGHT * columns / WIDTH)
    shapes, edge, side = screen.pick(" ▀▄█", " '.#"), screen.pick("─", "-"), screen.pick("│", "|")

    def cell(x: int, y: int) -> tuple[int, str]:
        upper, lower = pixels.get((x, y), ERASER), pixels.get((x, y + 1), ERASER)
        return min(upper, lower) % ERASER, shapes[(upper != ERASER) + 2 * (lower != ERASER)]

    def row(y: int) -> str:
        runs = groupby((cell(x, y) for x in range(columns)), key=lambda each: each[0])
        return "".join(screen.paint("".join(c for _, c in run), *INKS[ink]) for ink, run in runs)

    rows = [side + row(y) + side for y in range(0, height, 2)]
    return "\n".join([f" {edge * columns} ", *rows, f" {edge * columns} "])


def _pixels(strokes: Iterable[Stroke], columns: int) -> dict[Pixel, int]:
    scale, left = columns / (WIDTH + 1), PIXELS_PER_COLUMN * columns
    pixels: dict[Pixel, int] = {}
    for colour, width, _, path in whole_lines(strokes):
        scaled = [int(number * scale) for number in path]
        covered = set(corners := list(zip(scaled[::2], scaled[1::2], strict=True)))
        for start, end in pairwise(corners):
            if left > 0 and start != end:
                left -= len(between := list(_between(start, end)))
                covered.update(between)
        if (size := round(PEN_WIDTHS[width] * scale)) > 1:
            nib = range(-(size // 2), size - size // 2)
            covered = {(x + dx, y + dy) for (x, y), dx, dy in product(covered, nib, nib)}
        pixels.update(dict.fromkeys(covered, colour))
    return pixels


def _between(start: Pixel, end: Pixel) -> Iterator[Pixel]:
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(across), abs(down))
    for step in range(steps):
        yield x + round(across * step / steps), y + round(down * step / steps)
