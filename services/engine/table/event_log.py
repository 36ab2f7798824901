"""The events of each seat and of spectators, by update. Each has gapless numbers, from 1."""

from collections.abc import Iterable

from msgspec import Raw, Struct
from msgspec.msgpack import encode

from gamenight.rules.match import Emitted

from .roster import SeatState

MAX_CATCH_UP_BYTES = 4 * 2**20


class Step(Struct):
    """What came of one entry in the journal. Events are encoded at once: the state moves on."""

    is_public: bool = False
    is_about_table: bool = False  # else its status and its players are as they were
    public: list[Raw] = []
    private: dict[int, list[Raw]] = {}
    movers: list[SeatState] = []

    def add_table_event(self, event: object) -> None:
        self.is_public = self.is_about_table = True
        self.public.append(Raw(encode(event)))

    def add_game_events(self, emitted: list[Emitted]) -> None:
        # A step of the rules with no events at all may still have changed anyone's view.
        self.is_public |= not emitted
        for event, audience in emitted:
            if audience is None:
                self.is_public = True
                self.public.append(Raw(encode(event)))
            else:
                encoded = Raw(encode(event))
                for number in set(audience):
                    self.private.setdefault(number, []).append(encoded)

    def reaches(self, seat: SeatState) -> bool:
        return self.is_public or seat.number in self.private or seat in self.movers

    def record(self, public: list[list[Raw]], seats: Iterable[SeatState]) -> None:
        if self.is_public:
            public.append(self.public)
        for seat in seats:
            if self.reaches(seat):
                own = self.private.get(seat.number)
                seat.event_log.append(self.public + own if own else self.public)


def events_since(event_log: list[list[Raw]], after: int | None) -> list[Raw]:
    """The events since an update; of a very long history, the newest."""
    if after is None:
        return []
    events = [event for update in event_log[after:] for event in update]
    size = 0
    for count, event in enumerate(reversed(events)):
        size += len(event)
        if size > MAX_CATCH_UP_BYTES:
            return events[len(events) - count :]
    return events
