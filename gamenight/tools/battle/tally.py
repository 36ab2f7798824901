"""Add up outcomes. The totals do not depend on the order in which they come."""

from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist

from .outcome import Cause, Outcome

_Z = NormalDist().inv_cdf(0.975)


@dataclass
class Record:
    """How one strategy did."""

    wins: int = 0
    forfeits: int = 0
    points: int = 0
    scored_games: int = 0
    first_forfeits: dict[Cause, Outcome] = field(default_factory=dict)

    def mean_score(self) -> float | None:
        return self.points / self.scored_games if self.scored_games else None


class Tally:
    def __init__(self, strategies: int) -> None:
        self.games = 0
        self.draws = 0
        self.records = [Record() for _ in range(strategies)]

    def add(self, outcome: Outcome) -> None:
        seated = [self.records[entry] for entry in outcome.plan.seating]
        self.games += 1
        self.draws += not outcome.winners
        for seat in outcome.winners:
            seated[seat].wins += 1
        for seat, score in enumerate(outcome.scores):
            seated[seat].points += score
            seated[seat].scored_games += 1
        if forfeit := outcome.forfeit:
            record = seated[forfeit.seat]
            record.forfeits += 1
            first = record.first_forfeits.get(forfeit.cause)
            if first is None or outcome.plan.number < first.plan.number:
                record.first_forfeits[forfeit.cause] = outcome


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% interval for a win rate. Wilson's stays honest near 0 and 1, where bots often are."""
    centre = wins + _Z**2 / 2
    spread = _Z * sqrt(wins * (games - wins) / games + _Z**2 / 4)
    weight = games + _Z**2
    return max(0.0, (centre - spread) / weight), min(1.0, (centre + spread) / weight)
