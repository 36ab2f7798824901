"""Fits Bradley-Terry ratings, on the Elo scale, to the results of a round robin.

The standings' ratings follow people as they improve, so they depend on the order of games. A
strategy stays as it is, so here all games are fitted at once.
"""

from collections import Counter
from collections.abc import Mapping
from math import log, sqrt, tanh
from statistics import NormalDist
from typing import NamedTuple

ELO = 400 / log(10)  # for each unit of log-odds
MAX_ITERATIONS = 100
_Z = NormalDist().inv_cdf(0.975)

# How many deals had this number of games, and gave the pair's first strategy these points in all.
Pairing = Counter[tuple[int, float]]
Matrix = list[list[float]]


class Rating(NamedTuple):
    """A rating, where the field's mean is 0, and its 95% interval."""

    elo: float
    low: float
    high: float


def rate(count: int, pairings: Mapping[tuple[int, int], Pairing]) -> list[Rating]:
    """Rate strategies by maximum likelihood, with sandwich intervals over deals."""
    # Half a won deal and half a lost one for every pair keep an unbeaten strategy's rating finite.
    prior = [(1, 1.0, 0.5), (1, 0.0, 0.5)]
    deals = {
        (first, second): prior
        + [(*key, n) for key, n in sorted(pairings.get((first, second), {}).items()) if n]
        for second in range(count)
        for first in range(second)
    }
    strengths = [0.0] * count
    for _ in range(MAX_ITERATIONS):  # Newton's method
        slope = [0.0] * count
        # The added constant holds the mean at 0, which the games alone leave free.
        curvature, noise = _square(count, 1.0), _square(count, 0.0)
        for (first, second), results in deals.items():
            expected = (1 + tanh((strengths[first] - strengths[second]) / 2)) / 2
            for games, points, times in results:
                surprise = points - games * expected
                slope[first] += times * surprise
                slope[second] -= times * surprise
                _add_pair(curvature, first, second, times * games * expected * (1 - expected))
                _add_pair(noise, first, second, times * surprise**2)
        inverse = _inverse(curvature)
        steps = [_dot(row, slope) for row in inverse]
        longest = max(map(abs, steps))
        strengths = [at + step / max(1, longest) for at, step in zip(strengths, steps, strict=True)]
        if longest < 1e-9:
            break
    margins = [_Z * sqrt(_dot(row, [_dot(each, row) for each in noise])) for row in inverse]
    return [
        Rating(ELO * at, ELO * (at - margin), ELO * (at + margin))
        for at, margin in zip(strengths, margins, strict=True)
    ]


def _square(size: int, value: float) -> Matrix:
    return [[value] * size for _ in range(size)]


def _add_pair(matrix: Matrix, first: int, second: int, weight: float) -> None:
    matrix[first][first] += weight
    matrix[second][second] += weight
    matrix[first][second] -= weight
    matrix[second][first] -= weight


def _dot(one: list[float], other: list[float]) -> float:
    return sum(a * b for a, b in zip(one, other, strict=True))


def _inverse(matrix: Matrix) -> Matrix:
    """Invert a positive definite matrix, by Gauss-Jordan elimination. NumPy is only an extra."""
    size = len(matrix)
    rows = [[*row, *(float(at == n) for n in range(size))] for at, row in enumerate(matrix)]
    for at in range(size):
        pivot = [value / rows[at][at] for value in rows[at]]
        rows = [[a - row[at] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[size:] for row in rows]
