"""A table's state: its spec, with the journal's entries applied in order.

Stored journals are replayed through this package and the handlers in `commands`, so what an entry
does may change only for a new `TableSpec.logic_version`. Each entry brings its own time.
"""

import logging
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from gamenight import events
from gamenight.core.codes import derive_code
from gamenight.core.faults import TableFault
from gamenight.core.model import Result, Status, TableInfo
from gamenight.core.profiles import TOO_FEW
from gamenight.core.streams import StreamChange
from gamenight.errors import GamenightError
from gamenight.rules.game import AnyGame, has_stream
from gamenight.rules.match import Match
from gamenight.rules.options import clock_options, split_options

from ...store.journal import Entry, SeatTaken, TableSpec
from ...store.rating import Exit
from .logs import EventLog, RequestLog
from .roster import GRACE_MULTIPLIER, Roster, SeatState
from .step import Step
from .time_credit import TimeCredit
from .turn_clock import TurnClock

log = logging.getLogger(__name__)

T = TypeVar("T")

MAX_RESULT_BYTES = 2**14  # it is sent with every list of games


class Table:
    entry: Entry  # the one that is being applied
    sender: SeatState | None  # and the seat that it comes from

    def __init__(self, game: AnyGame, spec: TableSpec) -> None:
        own_options, self.options = split_options(game, spec.options)
        self.game = game
        self.spec = spec
        self.roster = Roster(spec.appointed)
        self.match = Match(
            game, own_options, spec.seed, self.roster.players, spec.rules_version, spec.carried
        )
        self.turn_clock = TurnClock(self.options.clock, clock_options(game, spec.options))
        self.time_credit = TimeCredit()
        self.status: Status = "waiting"
        self.was_started = False
        self.has_crashed = False
        self.result: Result | None = None
        self.draw_offers: list[int] = []
        self.removed: str | None = None  # the name of whoever was last removed from the game
        self.successors: list[SeatTaken] | None = None  # who goes on to the next table
        self.public = EventLog()
        self.stream: list[Any] | None = [] if has_stream(type(game)) else None  # as last published
        self.applied_admin_requests = RequestLog()
        self.head = 0  # entries applied
        self.head_at = 0.0
        self.moves = 0
        self.paused_at: float | None = None
        self.paused_s = 0.0
        self.rules_stepped_at = 0.0  # in game time
        # As of the last entry. Each is wanted several times for every move.
        self.waiting_on: list[int] = []
        self.awaited: list[int] = []  # those, and the seats whose turn is a secret
        self.rules_deadline: float | None = None  # in game time
        self.deadline: float | None = None  # when, in table time, a tick would next do something

        self.current_step = Step(is_public=True, is_about_table=True)
        if game.opens_early:
            self.current_step.add_game_events(self.match.setup())
        for founder in spec.founders:
            self.sit(founder)
        self._after_entry()

    @property
    def now(self) -> float:
        """The time of the latest entry, on the game's clock."""
        return self.match.table.now

    @property
    def is_live(self) -> bool:
        """Whether the rules take steps."""
        return self.match.is_set_up and self.status != "over"

    @property
    def is_attended(self) -> bool:
        """Whether a person is online, or house bots are playing each other."""
        if self.roster.host() is not None:
            return True
        return self.status == "playing" and all(player.bot for player in self.roster.players)

    @property
    def next_code(self) -> str | None:
        return None if self.successors is None else derive_code(b"next" + self.spec.seed)

    def info(self) -> TableInfo:
        spec, roster = self.spec, self.roster
        return TableInfo(
            *(spec.code, spec.game, spec.options, spec.listed, spec.queued),
            self.status,
            roster.players.copy(),
            roster.host(),
            self.paused_at is not None,
            self.result,
            [seat.number for seat in roster.seats if seat.wants_rematch],
            self.next_code,
            spec.club,
            spec.friendly,
            spec.in_room,
            spec.tournament,
            spec.built_in,
            self.draw_offers.copy(),
        )

    def carry_over(self) -> dict[str, Any]:
        """The game's notes for these people's next table. Faulty ones are logged and left out."""
        try:
            return self.spec.carried if self.has_crashed else self.match.carry_over()
        except Exception:
            log.exception("table %s: %s carries nothing over", self.spec.code, self.game.name)
            return self.spec.carried

    def game_time(self, at: float) -> float:
        """Convert table time to the game's clock, which stops for a pause or a lost connection."""
        stopped_s = self.paused_s + self.time_credit.given_s(at)
        return (at if self.paused_at is None else self.paused_at) - stopped_s

    def is_timing(self, seat: SeatState) -> bool:
        """Whether the game is waiting for the seat, against a clock or a deadline."""
        is_timed = self.turn_clock.is_timed or self.rules_deadline is not None
        is_running = self.status == "playing" and self.paused_at is None
        return is_timed and is_running and seat.number in self.waiting_on

    def turn_left_s(self, seat: SeatState, at: float) -> float:
        turn = self.turn_clock.running.get(seat)
        return turn.ends_at - self.game_time(at) if turn and turn.ends_at else math.inf

    def step(self, entry: Entry, apply: Callable[["Table", Any, Any], None]) -> Step:
        """Apply the next entry with its handler's function, and return what came of it."""
        self.entry, self.current_step = entry, Step()
        self.match.table.now = self.game_time(entry.at)
        if self.time_credit.lost:  # rounding must not take a stopped clock backwards
            self.match.table.now = max(self.now, self.rules_stepped_at)
        self.sender = None if entry.seat is None else self.roster.seats[entry.seat]
        apply(self, self.sender, entry.input)
        without_refusal(self._after_entry)
        if self.sender and entry.id:
            self.sender.applied_requests.recent[entry.id] = self.sender.event_log.seq
        elif entry.id:
            self.applied_admin_requests.recent[entry.id] = 0
        self.head += 1
        self.head_at = entry.at
        return self.current_step

    def _after_entry(self) -> None:
        """Work out what follows from any entry: an ending, a rematch, updates and new turns."""
        if self.status == "playing" and (result := self.match.result()):
            self.end(result := _checked(result, len(self.roster.seats)))
            self.current_step.outcome = msgspec.msgpack.encode([result.winners, result.scores])
        if self.current_step.is_about_table:
            self._update_membership()

        seats, is_live = self.roster.seats, self.is_live
        self.current_step.record(self.public, seats)
        if self.stream is not None and self.current_step.is_public:
            self._update_stream(self.stream)
        self.waiting_on = self.match.waiting_on() if is_live else []
        has_secret_turns = is_live and self.game.waiting_in_secret(self.match.state)
        self.awaited = self.match.awaited() if has_secret_turns else self.waiting_on
        self.rules_deadline = self.match.deadline() if is_live else None
        if self.rules_deadline is not None and math.isnan(self.rules_deadline):
            raise TableFault("deadline() returned nan")
        now = self.match.table.now if self.status == "playing" else None
        self.turn_clock.update(map(seats.__getitem__, self.awaited), self.current_step.movers, now)
        if self.current_step.game_events is not None:
            self.rules_stepped_at = self.now
        if self.time_credit.lost:
            self._stop_for_lost_seats()
        self.deadline = self._next_deadline()

    def _update_stream(self, old: list[Any]) -> None:
        if self.match.is_set_up and not self.has_crashed:
            self.stream = new = list(self.game.public_stream(self.match.state))
            self.current_step.stream = None if new == old else StreamChange.between(old, new)

    def _stop_for_lost_seats(self) -> None:
        credit, roster = self.time_credit, self.roster
        credit.lost = {s for s in credit.lost if roster.has(s) and not roster.player(s).online}
        credit.stop_for(filter(self.is_timing, credit.lost), self.entry.at)

    def _update_membership(self) -> None:
        people = [seat for seat in self.roster.present() if not seat.bot]
        if self.status != "over" and not people and self.roster.anyone_left():
            bots_win = self.was_started and self.spec.logic_version >= 2
            winners = [seat.number for seat in self.roster.present() if bots_win]
            reason = "only bots are left" if winners else "everyone left"
            self.end(Result(winners, [], reason, forfeit=True))
        may_continue = not (self.has_crashed or self.spec.parent)
        if self.status == "over" and self.successors is None and may_continue:
            self._continue_if_agreed(people)

    def _next_deadline(self) -> float | None:
        times = [seat.leaves_at for seat in self.roster.seats if seat.leaves_at is not None]
        if self.turn_clock.is_timed:
            times += self.turn_clock.alarms().values()
        if self.rules_deadline is not None:
            times.append(self.rules_deadline)
        if not times or self.paused_at is not None:
            return None
        return min(times) + self.paused_s + self.time_credit.given_s(math.inf)

    # The changes that several handlers make

    def emit(self, event: events.TableEvent) -> None:
        self.current_step.add_table_event(event)

    def give_back(self, seat: SeatState, seconds: float) -> None:
        """Set the game's clock back, though the rules never see it go backwards."""
        self.time_credit.refund(seat, min(seconds, self.now - self.rules_stepped_at))
        self.match.table.now = max(self.game_time(self.entry.at), self.rules_stepped_at)

    def start(self) -> None:
        self.match.table.host = self.roster.host()
        emitted = self.match.start()
        self.status, self.was_started = "playing", True
        self.emit(events.Started())
        self.current_step.add_game_events(emitted)

    def move(self, seat: SeatState, action: Any) -> None:
        self.current_step.add_game_events(self.match.act(seat.number, action))
        self.current_step.movers.append(seat)
        self.moves += 1
        seat.has_moved = True
        if self.draw_offers and seat.number not in self.draw_offers:
            self.decline_draw(seat)

    def decline_draw(self, seat: SeatState) -> None:
        self.draw_offers.clear()
        self.emit(events.DrawDeclined(self.roster.name(seat)))

    def lose(self, seat: SeatState, deed: str, why: events.Departure) -> None:
        """End the game against a seat, which its player keeps. If the game plays on, they leave."""
        others = [other.number for other in self.roster.present() if other is not seat]
        if self.game.plays_on and len(others) > 1:
            self.leave(seat, why)
        else:
            self.end(Result(others, [], f"{self.roster.name(seat)} {deed}"))

    def end(self, result: Result) -> None:
        if self.removed and result.forfeit and result.winners:
            reason = f"{TOO_FEW}{self.removed} was removed"
            result = Result([], result.scores, reason, forfeit=True)
        self.status, self.result, self.paused_at = "over", result, None
        self.match.effects.clear()
        self.draw_offers.clear()
        self.emit(events.Ended(result))

    def _continue_if_agreed(self, people: list[SeatState]) -> None:
        roster, present = self.roster, self.roster.present()
        if self.game.drop_in:
            going = [seat for seat in present if roster.player(seat).online]
            agreed = roster.host() is not None and self.was_started
        else:
            going = present[1:] + present[:1]  # so that someone else begins
            agreed = len(going) >= self.game.min_seats and all(p.wants_rematch for p in people)
        if not (people and agreed):
            return
        self.successors = [seat.bot or roster.as_taken(seat) for seat in going]
        for seat in roster.seats:
            roster.change(seat, online=False)
            seat.leaves_at = None
        assert self.next_code
        self.emit(events.Continued(self.next_code))

    def sit(self, sit: SeatTaken) -> SeatState:
        seat = self.roster.add(sit)
        self.emit(events.Joined(sit.name))
        self.seat_changed(seat)
        is_full = len(self.roster.present()) == self.options.seats
        if is_full and not self.game.drop_in:
            self.start()
        return seat

    def leave(self, seat: SeatState, why: events.Departure, withdraws: bool = False) -> None:
        """Give up a seat. With `withdraws` the player is treated as never having played."""
        name = self.roster.name(seat)
        self.emit(events.Left(name, why))
        seat.leaves_at, seat.wants_rematch = None, False
        if self.status == "waiting" and not self.game.opens_early:
            self.roster.remove(seat)
        else:
            self.roster.change(seat, online=False, left=True)
        if self.status != "over":
            seat.exit = Exit.WITHDREW if withdraws or not self.was_started else Exit.WALKED_OUT
        if why == "kicked" and self.status == "playing" and self.spec.logic_version >= 3:
            # Whoever is online alone is the host, so a removal must cost nothing and win nothing.
            seat.exit, self.removed = Exit.WITHDREW, name
        if withdraws and not (self.game.plays_on and len(self.roster.present()) > 1):
            self.end(Result([], [], f"{name} left before the game began", forfeit=True))
        if self.status == "playing" and not self.game.plays_on:
            winners = [other.number for other in self.roster.present()]
            deed = "ran out of time" if why == "out_of_time" else "left"
            self.end(Result(winners, [], f"{name} {deed}", forfeit=True))
        self.seat_changed(seat)

    def seat_changed(self, seat: SeatState) -> None:
        """Start the grace periods that are due, and tell the rules."""
        # Whoever is first at a table that has rested finds the others absent through no fault.
        grace_s = self.options.grace * GRACE_MULTIPLIER
        for absent in self.roster.start_graces(self.now, grace_s):
            self.emit(events.Dropped(self.roster.name(absent), grace_s))
        self.match.table.host = self.roster.host()
        if self.is_live:
            self.current_step.add_game_events(self.match.seat_changed(seat.number))


def without_refusal(function: Callable[..., T], *arguments: object) -> T:
    """Call rules that may not refuse: the state may have changed, so any error is a fault."""
    try:
        return function(*arguments)
    except TableFault:
        raise
    except GamenightError as error:
        raise RuntimeError("a hook that may not refuse has refused") from error


def _checked(result: Result, seats: int) -> Result:
    encoded = msgspec.msgpack.encode(result)
    with suppress(msgspec.ValidationError):
        result = msgspec.msgpack.decode(encoded, type=Result)
        if len(encoded) <= MAX_RESULT_BYTES and all(0 <= seat < seats for seat in result.winners):
            return result
    raise TableFault("result() must return a short Result, with seats as winners and whole scores")
