"""What came of one journal entry, and who is told."""

from collections.abc import Iterable

from msgspec import Raw, Struct
from msgspec.msgpack import encode

from gamenight.core.streams import StreamChange
from gamenight.rules.match import Emitted

from .logs import EventLog
from .roster import SeatState


class Step(Struct):
    """What came of one entry in the journal. Events are encoded at once: the state moves on."""

    is_public: bool = False
    is_about_table: bool = False  # else its status and its players are as they were
    public: list[Raw] = []
    private: dict[int, list[Raw]] = {}
    game_events: list[Raw] | None = None  # public and private; None if the rules took no step
    outcome: bytes = b""  # the winners and the scores, if the rules ended the game
    movers: list[SeatState] = []
    stream: StreamChange | None = None

    def add_table_event(self, event: object) -> None:
        self.is_public = self.is_about_table = True
        self.public.append(Raw(encode(event)))

    def add_private_event(self, event: object, seats: Iterable[int]) -> None:
        encoded = Raw(encode(event))
        for number in seats:
            self.private.setdefault(number, []).append(encoded)

    def add_game_events(self, emitted: list[Emitted]) -> None:
        # A step of the rules with no events at all may still have changed anyone's view.
        self.is_public |= not emitted
        self.game_events = self.game_events or []
        for event, audience in emitted:
            encoded = Raw(encode(event))
            self.game_events.append(encoded)
            if audience is None:
                self.is_public = True
                self.public.append(encoded)
            else:
                for number in set(audience):
                    self.private.setdefault(number, []).append(encoded)

    def reaches(self, seat: SeatState) -> bool:
        return self.is_public or seat.number in self.private or seat in self.movers

    def record(self, public: EventLog, seats: Iterable[SeatState]) -> None:
        if self.is_public:
            public.append(self.public)
        for seat in seats:
            if self.reaches(seat):
                own = self.private.get(seat.number)
                seat.event_log.append(self.public + own if own else self.public)
