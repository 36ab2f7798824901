"""Renders a tray for a terminal, as a still picture or as an animation."""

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
_SAME_TILES = re.compile(r"(.)\1*")


def draw_tray(rows: Rows, screen: Screen) -> str:
    """Draw in emoji where they fit, or else in ASCII, cut into strips if that is too wide."""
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
    """Return the frames of some tilts, or an even sample that keeps the first and the last."""
    if len(rows) > MAX_ANIMATED_ROWS or max(map(len, rows)) > min(screen.width, 100):
        return []
    tray = Tray(rows)
    frames = [tray.start]
    for move in moves:
        frames += tray.roll(frames[-1], move)
    last = len(frames) - 1
    if last >= MAX_FRAMES:
        frames = [frames[index * last // (MAX_FRAMES - 1)] for index in range(MAX_FRAMES)]
    return [draw_tray(tray.rows(frame), screen) for frame in frames] if last else []


def _fits_emoji(rows: Rows, screen: Screen) -> bool:
    return screen.unicode and 2 * max(map(len, rows)) <= screen.width


def _paint(row: str, screen: Screen) -> str:
    def painted(tiles: re.Match[str]) -> str:
        ink = _INKS.get(tiles[1])
        return screen.paint(tiles[0], ink) if ink else tiles[0]

    return _SAME_TILES.sub(painted, row) if screen.colour else row
