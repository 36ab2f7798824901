"""Gives time back to players whose connections are lost, by stopping the game's clock."""

from collections.abc import Iterable

from .roster import SeatState

CREDIT_S = 20.0  # for each seat, in one game. It is replayed.


class TimeCredit:
    """Each seat's credit, and the time for which it has stopped the clock. Times are table time."""

    def __init__(self) -> None:
        self.lost: set[SeatState] = set()  # whose last connection was lost, not closed
        self._used_s: dict[SeatState, float] = {}
        self._given_s = 0.0  # before the current stop
        self._stopped_for: list[SeatState] = []
        self._stopped_at = self._stopped_until = 0.0

    def given_s(self, at: float) -> float:
        """For how long in all the clock has been stopped."""
        if not self._stopped_for:
            return self._given_s
        return self._given_s + min(at, self._stopped_until) - self._stopped_at

    def stop_left_s(self, at: float) -> float:
        """For how much longer the clock will stand still, if nobody comes back."""
        return max(0.0, self._stopped_until - at) if self._stopped_for else 0.0

    def refund(self, seat: SeatState, seconds: float) -> None:
        """Set the clock back, as far as the seat's credit allows."""
        self._given_s += self._spend(seat, seconds)

    def stop_for(self, seats: Iterable[SeatState], at: float) -> None:
        """Stop the clock for these seats from now on. With none, it runs."""
        given_s = self.given_s(at)
        for seat in self._stopped_for:
            self._spend(seat, given_s - self._given_s)
        self._given_s = given_s
        self._stopped_for = [seat for seat in seats if self._left_s(seat) > 0]
        self._stopped_at = at
        self._stopped_until = at + max(map(self._left_s, self._stopped_for), default=0.0)

    def _left_s(self, seat: SeatState) -> float:
        return CREDIT_S - self._used_s.get(seat, 0.0)

    def _spend(self, seat: SeatState, seconds: float) -> float:
        spent_s = max(0.0, min(seconds, self._left_s(seat)))
        self._used_s[seat] = self._used_s.get(seat, 0.0) + spent_s
        return spent_s
