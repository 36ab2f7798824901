"""Tells a level's author whether it can be won, and what its par is."""

from msgspec.structs import replace

from gamenight import Content, Invalid, ReadOptions, Unreadable
from gamenight.formats import Report

from .level import EGG, GRASS, NEST, Level, pluralize
from .reader import parse_level
from .solver import Solution, solve
from .state import Run
from .tray import count_landed

REVIEW_WORK = 1_000_000
_ARROWS = str.maketrans("lrfb", "←→↑↓")
_MAX_MOVES_SHOWN = 40


def review_level(data: bytes, options: ReadOptions | None = None) -> Content:
    """Read a level file, and search for its best score. Raises `Invalid`.

    The level keeps its par only if the file asks: records belong to a level's digest, and a par
    would change the digest of a file that has been added before.
    """
    report = Report(options)
    try:
        level, wants_par = parse_level(data, report)
    except Invalid as error:
        raise Unreadable(str(error), report.layout) from None
    warnings = report.warnings()
    notes: list[str] = []
    if any(NEST in row for row in level.rows):
        best = solve(level, REVIEW_WORK)
        warnings += _walled_off(level)
        (notes if best.score > 0 else warnings).append(_verdict(level, best))
        if wants_par and best.proved and best.score > 0:
            level = replace(level, par=best.score)
    return Content(level, level.summary, warnings, notes, report.layout)


def write_level(level: Level) -> bytes:
    lines = [len(level.rows), level.moves or "inf", *level.rows]
    lines += [] if level.par is None else ["", f"Par: {level.par}"]
    return "".join(f"{line}\n" for line in lines).encode()


def _verdict(level: Level, best: Solution) -> str:
    if best.score <= 0:
        if best.proved:
            return "It cannot be won: no moves score a point."
        return "No way to score was found, but the level is too large to search in full."
    run = Run(level)
    start = run.position
    run.play(best.moves)
    nested, eggs = count_landed(start, run.position)[0], sum(r.count(EGG) for r in level.rows)
    moves = best.moves[:_MAX_MOVES_SHOWN].translate(_ARROWS)
    moves += "…" if best.moves[_MAX_MOVES_SHOWN:] else ""
    outcome = "It can be solved" if nested == eggs else "It can be won"
    how = f"{moves} nests {nested} of {pluralize(eggs, 'egg')}"
    if best.proved:
        return f"{outcome}: {how}. Par is {best.score}."
    return f"{outcome}: {how}, for {best.score}. It is too large to prove a par."


def _walled_off(level: Level) -> list[str]:
    """Warn of the eggs from which no path leads to an empty nest."""
    tiles = {(y, x): tile for y, row in enumerate(level.rows, 1) for x, tile in enumerate(row, 1)}
    edge = [place for place, tile in tiles.items() if tile == NEST]
    while edge:
        y, x = edge.pop()
        for place in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            if tiles.get(place) in (GRASS, EGG):
                del tiles[place]
                edge.append(place)
    eggs = [place for place, tile in tiles.items() if tile == EGG]
    if not eggs:
        return []
    others = f", like {pluralize(len(eggs) - 1, 'other')}" if eggs[1:] else ""
    row, column = eggs[0]
    return [f"The egg in row {row}, column {column} is cut off from every nest{others}."]
