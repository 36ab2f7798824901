"""Latency against load, drawn as SVG."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from .bench import PEER, Bench
from .report import Measurement
from .servers import HERE, Figures

PICTURE = HERE.parent / "docs/latency.svg"
MATCHES = (1, 4, 16, 64, 256)
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7")
LEFT, RIGHT, TOP, BOTTOM = 70, 690, 60, 370


def curve(bench: Bench) -> Iterable[Measurement]:
    setups = [PEER, *bench.setups("ws")]
    found = bench.medians(
        {
            (each, count): partial(bench.drive, each, "cycle", 0.5, matches=count)
            for count in MATCHES
            for each in setups
        }
    )
    names = {each: each.label if each is PEER else f"gamenight {each.label}" for each in setups}
    PICTURE.write_text(
        draw({names[each]: [found[each, count] for count in MATCHES] for each in setups})
    )
    return []


def draw(curves: Mapping[str, Sequence[Figures]]) -> str:
    points = [point for each in curves.values() for point in each]
    fastest = max(point["moves_per_s"] for point in points)
    step = next(s for n in range(9) for s in (10**n, 2 * 10**n, 5 * 10**n) if 8 * s > fastest)
    rates = range(0, math.ceil(fastest) + step, step)
    low = math.floor(math.log10(min(point["p50_ms"] for point in points)))
    high = math.floor(math.log10(max(point["p99_ms"] for point in points))) + 1

    def x(rate: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * rate / rates[-1])

    def y(ms: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (math.log10(ms) - low) / (high - low))

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for rate in rates:
        parts.append(f'<path d="M{x(rate)} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append(_text(x(rate), BOTTOM + 18, f"{rate:,}", "middle"))
    for ms in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{LEFT} {y(ms)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(_text(LEFT - 8, y(ms) + 4, f"{ms:g} ms", "end"))
    for number, (name, each) in enumerate(curves.items()):
        colour = COLOURS[number]
        parts.append(_text(LEFT, 14 + 13 * number, name.replace("`", ""), "start", colour))
        for key, dashes in (("p50_ms", "none"), ("p99_ms", "5 4")):
            path = " ".join(f"{x(point['moves_per_s'])},{y(point[key])}" for point in each)
            style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            parts.append(f'<polyline points="{path}" {style}/>')
        for count, point in zip(MATCHES, each, strict=True):
            across, down = x(point["moves_per_s"]), y(point["p50_ms"])
            parts.append(f'<circle cx="{across}" cy="{down}" r="3" fill="{colour}"/>')
            parts.append(_text(across + 6, down + 12, str(count), "start", colour))
    parts.append(_text(RIGHT, 14, "Latency of a move: median, and 99th percentile (dashed)", "end"))
    axis = "Moves a second. Each point is labelled with its number of matches at once."
    parts.append(_text((LEFT + RIGHT) // 2, BOTTOM + 42, axis, "middle"))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 425" width="720"'
        ' font-family="sans-serif" font-size="12">\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _text(x: int, y: int, words: str, anchor: str, colour: str = "#222") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'
