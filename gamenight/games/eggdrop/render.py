"""Renders a tray for a terminal, as a still picture or as an animation."""

from bisect import bisect_left
from itertools import accumulate

from gamenight import Ink, Screen

from .level import EGG, EMOJI, FULL_NEST, GRASS, HOLE, NEST, PAN, WALL, Rows
from .tray import tray_for

MAX_FRAMES = 60
MAX_ANIMATED_ROWS = 50

# Every emoji is two columns wide, with no variation selector; so a hole takes two spaces.
_WIDE = {**EMOJI, HOLE: HOLE * 2}
_INKS: dict[str, Ink] = {GRASS: "dim", EGG: "yellow", NEST: "cyan", FULL_NEST: "green", PAN: "red"}
_NAMES = {EGG: "egg", NEST: "nest", FULL_NEST: "full nest", PAN: "pan", WALL: "wall"}


def draw_tray(rows: Rows, screen: Screen) -> str:
    """Draw in emoji where they fit, or else in ASCII, cut into strips if that is too wide."""
    if _fits_emoji(rows, screen):
        return _replace("\n".join(rows), _WIDE)
    width, strip = max(map(len, rows)), max(screen.width, 20)
    lines = []
    for start in range(0, width, strip):
        if width > strip:
            lines.append(f"Columns {start + 1}-{min(start + strip, width)}:")
        lines.append(_paint("\n".join([row[start : start + strip] for row in rows]), screen))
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
    tray = tray_for(rows)
    position, slides = tray.start, []
    idle: set[str] = set()  # the moves that are known to move nothing from this position
    for move in moves:
        if move not in idle:
            slides.append(tray.slide(position, move))
            before, position = position, slides[-1].end()
            idle = idle | {move} if position == before else {move}
    firsts = [0, *accumulate(slide.count_frames() for slide in slides)]
    if not (last := firsts[-1]):
        return []
    frames, gaps = [], min(last, MAX_FRAMES - 1)
    for index in range(gaps + 1):
        number = index * last // gaps
        tilt = bisect_left(firsts, number, lo=1) - 1
        frames.append(draw_tray(tray.rows(slides[tilt].frame(number - firsts[tilt])), screen))
    return frames


def _fits_emoji(rows: Rows, screen: Screen) -> bool:
    return screen.unicode and 2 * max(map(len, rows)) <= screen.width


def _paint(tiles: str, screen: Screen) -> str:
    """Colour each run of equal tiles. Whole-text replacements keep a large tray quick."""
    if not screen.colour:
        return tiles
    # Letters stand for the colour codes until the end, since those codes contain the egg's `0`.
    codes: dict[str, str] = {}
    for start, end, (tile, ink) in zip("abcde", "vwxyz", _INKS.items(), strict=True):
        if tile in tiles:
            tiles = tiles.replace(tile, start + tile + end).replace(end + start, "")
            codes[start], _, codes[end] = screen.paint("|", ink).partition("|")
    return _replace(tiles, codes)


def _replace(text: str, changes: dict[str, str]) -> str:
    """Like `str.translate`, which is several times slower when characters become longer."""
    for old, new in changes.items():
        text = text.replace(old, new)
    return text
