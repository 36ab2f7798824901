"""A picture as a list of strokes, and the limits on them."""

from collections.abc import Iterable

from gamenight import IllegalMove

WIDTH, HEIGHT = 800, 600
COLOURS = ("black", "red", "yellow", "green", "blue", "purple", "brown", "eraser")
PEN_WIDTHS = (6, 16, 44)
MAX_STROKE_POINTS = 50
MAX_PICTURE_POINTS = 5000  # so that a gallery of 20 fits in a connection's buffer
LINE_POINTS = 2  # counted for starting a line

# The numbers of a colour and of a pen width; whether it goes on from the last stroke's end, in the
# same line; and x, y, x, y...
Stroke = tuple[int, int, bool, tuple[int, ...]]


def check_stroke(stroke: Stroke, points_used: int) -> int:
    """Return how many points a stroke uses up, or raise `IllegalMove`."""
    colour, width, goes_on, path = stroke
    if not (0 <= colour < len(COLOURS) and 0 <= width < len(PEN_WIDTHS)):
        raise IllegalMove(f"There are {len(COLOURS)} colours and {len(PEN_WIDTHS)} pens, from 0.")
    if len(path) % 2 or not 0 < len(path) <= 2 * MAX_STROKE_POINTS:
        raise IllegalMove(f"A stroke has 1 to {MAX_STROKE_POINTS} points, each an x and a y.")
    if min(path) < 0 or max(path[::2]) > WIDTH or max(path[1::2]) > HEIGHT:
        raise IllegalMove(f"A stroke must stay on the canvas, which is {WIDTH} by {HEIGHT}.")
    points = len(path) // 2 + (0 if goes_on else LINE_POINTS)
    if points_used + points > MAX_PICTURE_POINTS:
        raise IllegalMove(f"You are out of ink: a picture has {MAX_PICTURE_POINTS:,} points.")
    return points


def undo_line(strokes: list[Stroke]) -> None:
    while strokes and strokes.pop()[2]:
        pass


def whole_lines(strokes: Iterable[Stroke]) -> list[Stroke]:
    """Join the strokes of each line into one."""
    lines: list[tuple[int, int, list[int]]] = []
    for colour, width, goes_on, path in strokes:
        if not (goes_on and lines):
            lines.append((colour, width, []))
        lines[-1][2].extend(path)
    return [(colour, width, False, tuple(path)) for colour, width, path in lines]
