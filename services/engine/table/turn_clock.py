"""Tracks when each seat's turn began and ends, to refuse late moves and to time turns."""

from collections.abc import Iterable
from dataclasses import dataclass

from .roster import SeatState

WARNING_S = 15.0
MAX_TIMEOUTS = 3  # in a row; the last one forfeits


@dataclass(slots=True)
class Turn:
    ends_at: float | None = None  # None when no clock runs
    warned: bool = False


class TurnClock:
    def __init__(self, clock_s: float) -> None:
        self.running: dict[SeatState, Turn] = {}
        self.began_with: dict[SeatState, int] = {}  # a move that answers an earlier update is late
        self.timeouts: dict[SeatState, int] = {}
        self._clock_s = clock_s
        self._warning_s = min(WARNING_S, clock_s / 3)

    def update(
        self, waited_on: Iterable[SeatState], movers: Iterable[SeatState], now: float | None
    ) -> None:
        """Begin a turn for each seat that is newly waited on or has moved. None stops clocks."""
        before, self.running = self.running, {}
        for seat in movers:
            before.pop(seat, None)
            self.began_with[seat] = seat.event_log.seq
        for seat in waited_on:
            turn = before.get(seat)
            if turn is None:
                turn = Turn()
                self.began_with[seat] = seat.event_log.seq
            if self._clock_s and now is not None and turn.ends_at is None:
                turn.ends_at = now + self._clock_s
            self.running[seat] = turn

    def extend(self, seat: SeatState, seconds: float) -> None:
        turn = self.running.get(seat)
        if turn and turn.ends_at is not None:
            self.running[seat] = Turn(turn.ends_at + seconds)

    def alarms(self) -> dict[SeatState, float]:
        """When each running clock next gives its warning, or runs out."""
        return {
            seat: turn.ends_at - (0 if turn.warned else self._warning_s)
            for seat, turn in self.running.items()
            if turn.ends_at is not None
        }

    def is_last_chance(self, seat: SeatState) -> bool:
        return self.timeouts.get(seat, 0) + 1 >= MAX_TIMEOUTS
