"""Adds up a round robin's outcomes, and reports a matrix and ratings."""

from collections import Counter, defaultdict
from typing import Any

from .plan import Battle, Outcome
from .ratings import Pairing, Rating, rate
from .report import Report, format_columns


class RoundRobinReport(Report):
    """The totals of every pairing, which do not depend on the order of the outcomes."""

    def __init__(self, battle: Battle) -> None:
        super().__init__(battle)
        self._results: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        self._unpaired: dict[int, float] = {}  # points, until the seats are swapped
        self._pairings: defaultdict[tuple[int, int], Pairing] = defaultdict(Counter)

    def add(self, outcome: Outcome) -> None:
        super().add(outcome)
        seating = outcome.plan.seating
        first, second = pair = min(seating), max(seating)
        winners = {seating[seat] for seat in outcome.winners}
        points = 0.5 if len(winners) != 1 else float(first in winners)
        names = {1.0: "wins", 0.5: "draws", 0.0: "losses"}
        self._results[first, second][names[points]] += 1
        self._results[second, first][names[1 - points]] += 1
        # A deal's two games share their luck, so the intervals count them as one observation.
        deal = (outcome.plan.number - 1) // 2
        if (other := self._unpaired.pop(deal, None)) is not None:
            self._pairings[pair][1, other] -= 1
            self._pairings[pair][2, other + points] += 1
        else:
            self._unpaired[deal] = points
            self._pairings[pair][1, points] += 1

    def as_json(self) -> dict[str, Any]:
        labels, ranked = self._battle.labels(), self._ranked()
        return super().as_json() | {
            "matrix": {
                labels[row]: {
                    labels[column]: {
                        key: self._results[row, column][key] for key in ("wins", "draws", "losses")
                    }
                    for column, _ in ranked
                    if column != row
                }
                for row, _ in ranked
            },
            "ratings": {
                labels[entry]: {
                    "rating": round(rating.elo, 1),
                    "interval": [round(rating.low, 1), round(rating.high, 1)],
                }
                for entry, rating in ranked
            },
        }

    def as_table(self) -> str:
        labels, ranked = self._battle.labels(), self._ranked()
        entries = [entry for entry, _ in ranked]
        names = ["Strategy", *(f"{at} {labels[entry]}" for at, entry in enumerate(entries, 1))]
        stats = [self._stats[entry] for entry in entries]
        ratings = [
            names,
            ["Rating", *(f"{round(rating.elo):+}" for _, rating in ranked)],
            ["95% interval", *(f"{round(r.low):+} to {round(r.high):+}" for _, r in ranked)],
            ["Games", *(f"{each.games:,}" for each in stats)],
            ["Wins", *(f"{each.wins:,}" for each in stats)],
        ]
        if any(each.forfeits for each in stats):
            ratings.append(["Forfeits", *(f"{each.forfeits:,}" for each in stats)])
        matrix = [names] + [
            [str(at), *(self._share(row, column) for row in entries)]
            for at, column in enumerate(entries, 1)
        ]
        return (
            f"{self._heading()}\n\nEach row's score against each column; a draw is half a win.\n\n"
            f"{format_columns(matrix)}\n\n{format_columns(ratings)}"
        )

    def _share(self, row: int, column: int) -> str:
        results = self._results[row, column]
        games = results.total()
        return f"{(results['wins'] + results['draws'] / 2) / games:.1%}" if games else "-"

    def _ranked(self) -> list[tuple[int, Rating]]:
        ratings = rate(len(self._stats), self._pairings)
        return sorted(enumerate(ratings), key=lambda each: -round(each[1].elo, 6))
