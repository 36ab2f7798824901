"""Tracks when each seat's turn began and ends, to refuse late moves and to time turns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from gamenight.rules.options import ClockOptions

from .roster import SeatState

WARNING_S = 15.0
MAX_TIMEOUTS = 3  # in a row; the last one forfeits


@dataclass(slots=True)
class Turn:
    ends_at: float | None = None  # None when no clock runs
    warned: bool = False
    time_ends_at: float | None = None  # when the player's own clock runs out


class TurnClock:
    def __init__(self, clock_s: float, clocks: ClockOptions) -> None:
        self.is_timed = bool(clock_s or clocks.time)
        self.clocks = clocks
        self.running: dict[SeatState, Turn] = {}
        self.began_with: dict[SeatState, int] = {}  # a move that answers an earlier update is late
        self.timeouts: dict[SeatState, int] = {}
        self._clock_s = clock_s
        self._warning_s = min(WARNING_S, (clock_s or clocks.time) / 3)
        self._time_s: dict[SeatState, float] = {}  # on each player's own clock, between turns

    def update(
        self, waited_on: Iterable[SeatState], movers: Iterable[SeatState], now: float | None
    ) -> None:
        """Begin a turn for each seat that is newly waited on or has moved. None stops clocks."""
        before, self.running = self.running, {}
        for seat in movers:
            if turn := before.pop(seat, None):
                self._stop(seat, turn, now, self.clocks.increment)
            self.began_with[seat] = seat.event_log.seq
        for seat in waited_on:
            turn = before.pop(seat, None)
            if turn is None:
                turn = Turn()
                self.began_with[seat] = seat.event_log.seq
            if self.is_timed and now is not None and turn.ends_at is None:
                turn.ends_at = now + (self._clock_s or math.inf)
                if self.clocks.time:
                    turn.time_ends_at = now + self._time_s.get(seat, self.clocks.time)
                    turn.ends_at = min(turn.ends_at, turn.time_ends_at)
            self.running[seat] = turn
        for seat, turn in before.items():
            self._stop(seat, turn, now, 0)

    def time_left_s(self, seat: SeatState, now: float) -> float:
        """What is left on a player's own clock."""
        turn = self.running.get(seat)
        if turn and turn.time_ends_at is not None:
            return max(0.0, turn.time_ends_at - now)
        return self._time_s.get(seat, self.clocks.time)

    def _stop(self, seat: SeatState, turn: Turn, now: float | None, increment_s: float) -> None:
        if turn.time_ends_at is not None and now is not None:
            # A turn that was extended for our fault costs nothing, but gains nothing either.
            left_s = min(turn.time_ends_at - now, self._time_s.get(seat, self.clocks.time))
            self._time_s[seat] = max(0.0, left_s) + increment_s

    def extend(self, seat: SeatState, seconds: float) -> None:
        turn = self.running.get(seat)
        if turn and turn.ends_at is not None:
            self.running[seat] = Turn(
                turn.ends_at + seconds, False, turn.time_ends_at and turn.time_ends_at + seconds
            )

    def alarms(self) -> dict[SeatState, float]:
        """When each running clock next gives its warning, or runs out."""
        return {
            seat: turn.ends_at - (0 if turn.warned else self._warning_s)
            for seat, turn in self.running.items()
            if turn.ends_at is not None
        }

    def is_last_chance(self, seat: SeatState) -> bool:
        return self.timeouts.get(seat, 0) + 1 >= MAX_TIMEOUTS
