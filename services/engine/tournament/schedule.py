"""Who meets whom in each round. Journals replay through it, so its output must not change."""

from collections.abc import Sequence

Round = list[list[int | None]]  # the entrants of each match; the first of them begins


def league(seeds: Sequence[int], legs: int) -> list[Round]:
    """Pair everyone with everyone, by the circle method. A second leg swaps who begins.

    With an odd number, each entrant rests for one round of a leg.
    """
    circle: list[int | None] = list(seeds)
    pivot = None if len(circle) % 2 else circle.pop()
    size, rounds = len(circle), list[Round]()
    for turn in range(size):
        pairs = [] if pivot is None else [_ordered(circle[turn], pivot, turn)]
        for step in range(1, size // 2 + 1):
            pairs.append(_ordered(circle[(turn + step) % size], circle[turn - step], step))
        rounds.append(pairs)
    return [[_ordered(a, b, leg) for a, b in pairs] for leg in range(legs) for pairs in rounds]


def knockout(seeds: Sequence[int]) -> list[Round]:
    """Lay out a bracket, with byes for the first seeds. Neighbouring matches feed one later one."""
    order = [0]
    while len(order) < len(seeds):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    places = [seeds[seed] if seed < len(seeds) else None for seed in order]
    rounds: list[Round] = [[places[at : at + 2] for at in range(0, len(places), 2)]]
    while len(rounds[-1]) > 1:
        rounds.append([[None, None] for _ in range(len(rounds[-1]) // 2)])
    return rounds


def series(games: int) -> list[Round]:
    """One match a round, whose entrants are whoever is left when it begins."""
    return [[[]] for _ in range(games)]


def _ordered(one: int | None, other: int | None, turn: int) -> list[int | None]:
    return [other, one] if turn % 2 else [one, other]
