"""Withdraws from a round robin a strategy that only ever hangs or crashes."""

from collections import Counter
from collections.abc import Iterable

from .plan import ForfeitReason, Outcome, Plan, forfeited

MAX_FAILURES = 4  # games, with none played to its end
REASON = f"was withdrawn, having hung or crashed in {MAX_FAILURES} games and ended none"


class Withdrawals:
    """Forfeits such a strategy's other games unplayed: each could cost the whole move limit."""

    def __init__(self) -> None:
        self._failures: Counter[int] = Counter()
        self._sound: set[int] = set()  # have played a game to its end
        self._withdrawn: set[int] = set()

    def add(self, outcome: Outcome) -> None:
        forfeit, seating = outcome.forfeit, outcome.plan.seating
        if forfeit is None:
            self._sound.update(seating)
        elif forfeit.cause in ("hung", "crashed") and seating[forfeit.seat] not in self._sound:
            entry = seating[forfeit.seat]
            self._failures[entry] += 1
            if self._failures[entry] == MAX_FAILURES:
                self._withdrawn.add(entry)

    def outcomes(self, plans: Iterable[Plan]) -> dict[int, Outcome]:
        """Return the forfeit of each game that is not to be played, by its number."""
        return {
            plan.number: forfeited(plan, ForfeitReason(seat, "withdrawn", REASON))
            for plan in (plans if self._withdrawn else ())
            for seat, entry in enumerate(plan.seating)
            if entry in self._withdrawn
        }
