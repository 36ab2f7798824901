"""A tray on a terminal, still and rolling."""

import re

from gamenight import Ink, Screen

from .level import EGG, EMOJI, FULL_NEST, GRASS, HOLE, NEST, PAN, WALL, Rows
from .tray import Tray

MAX_FRAMES = 60
MAX_ANIMATED_ROWS = 50

# Every emoji is two columns wide, with no variation selector; so a hole takes two spaces.
_WIDE = str.maketrans({**EMOJI, HOLE: HOLE * 2})
_INKS: dict[str, Ink] = {GRASS: "dim", EGG: "yellow", NEST: "cyan", FULL_NEST: "green", PAN: "red"}
_NAMES = {EGG: "egg", NEST: "nest", FULL_NEST: "full nest", PAN: "pan", WALL: "wall"}
_STRETCH = re.compile(r"(.)\1*")


def picture(rows: Rows, screen: Screen) -> str:
    """Emoji where they fit; else ASCII, cut into strips if even that is too wide."""
    if _fits_emoji(rows, screen):
        return "\n".join(rows).translate(_WIDE)
    width, strip = max(map(len, rows)), max(screen.width, 20)
    lines = []
    for start in range(0, width, strip):
        if width > strip:
            lines.append(f"Columns {start + 1}-{min(start + strip, width)}:")
        lines += [_paint(row[start : start + strip], screen) for row in rows]
    return "\n".join(lines)


def legend(rows: Rows, screen: Screen) -> str:
    wide = _fits_emoji(rows, screen)
    return "  ".join(
        f"{EMOJI[tile] if wide else _paint(tile, screen)} {name}" for tile, name in _NAMES.items()
    )


def animation(rows: Rows, moves: str, screen: Screen) -> list[str]:
    """Every frame from `rows` on, or an even sample of them that keeps the first and the last."""
    if len(rows) > MAX_ANIMATED_ROWS or max(map(len, rows)) > min(screen.width, 100):
        return []
    tray = Tray(rows)
    frames = [tray.start]
    for move in moves:
        frames += tray.roll(frames[-1], move)
    last = len(frames) - 1
    if last >= MAX_FRAMES:
        frames = [frames[index * last // (MAX_FRAMES - 1)] for index in range(MAX_FRAMES)]
    return [picture(tray.rows(frame), screen) for frame in frames] if last else []


def _fits_emoji(rows: Rows, screen: Screen) -> bool:
    return screen.unicode and 2 * max(map(len, rows)) <= screen.width


def _paint(row: str, screen: Screen) -> str:
    def inked(stretch: re.Match[str]) -> str:
        ink = _INKS.get(stretch[1])
        return screen.paint(stretch[0], ink) if ink else stretch[0]

    return _STRETCH.sub(inked, row) if screen.colour else row
