"""A table is its charter and its journal. No I/O and no clock: each entry brings its time.

Stored journals are replayed through this module, so what an entry does must never change. Who
may ask for which entry, and when, is decided before it is made, in `admission`.
"""

import math
from typing import Any

from msgspec import Raw, convert

from gamenight import events
from gamenight.core.codes import derive_code
from gamenight.core.model import Result, Status, TableInfo
from gamenight.protocol.commands import End, Kick, Leave, Move, Pause, Rematch, Say, Start
from gamenight.rules.game import AnyGame
from gamenight.rules.match import Match
from gamenight.rules.options import split_options

from ...store import journal
from ...store.journal import Entry, SeatTaken, TableSpec
from .event_log import Step
from .roster import GRACE_MULTIPLIER, Roster, SeatState
from .turn_clock import TurnClock

MAX_DEFAULT_MOVES = 100  # for one time-out
ENDED_BY_OPERATOR = Result([], [], "the operator ended the game", forfeit=True)


class Table:
    def __init__(self, game: AnyGame, spec: TableSpec) -> None:
        own_options, self.options = split_options(game, spec.options)
        self.game = game
        self.spec = spec
        self.roster = Roster()
        self.match = Match(game, own_options, spec.seed, self.roster.players, spec.rules_version)
        self.turn_clock = TurnClock(self.options.clock)
        self.status: Status = "waiting"
        self.was_started = False
        self.has_crashed = False
        self.result: Result | None = None
        self.successors: list[SeatTaken] | None = None  # who goes on to the next table
        self.public: list[list[Raw]] = []  # the events of each public update
        self.applied_admin_requests: set[str] = set()
        self.head = 0  # entries applied
        self.head_at = 0.0
        self.paused_at: float | None = None
        self._paused_s = 0.0
        # As of the last entry. Each is wanted several times for every move.
        self.waiting_on: list[int] = []
        self.rules_deadline: float | None = None  # in game time
        self.deadline: float | None = None  # when, in table time, a tick would next do something

        self._step = Step(is_public=True, is_about_table=True)
        if game.opens_early:
            self._step.add_game_events(self.match.setup())
        for founder in spec.founders:
            self._sit(founder)
        self._after_entry()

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
        )

    def game_time(self, at: float) -> float:
        """Table time, less the pauses."""
        return (at if self.paused_at is None else self.paused_at) - self._paused_s

    def turn_left_s(self, seat: SeatState, at: float) -> float:
        turn = self.turn_clock.running.get(seat)
        return turn.ends_at - self.game_time(at) if turn and turn.ends_at else math.inf

    def apply(self, entry: Entry) -> Step:
        """After a refusal by the rules nothing has changed. After any other exception, discard."""
        self._step = Step()
        self.match.table.now = self.game_time(entry.at)
        seat = None if entry.seat is None else self.roster.seats[entry.seat]
        if isinstance(entry.input, SeatTaken):
            seat = self._sit(entry.input)
            seat.hold = entry.id
        elif seat:
            self._from_seat(seat, entry)
        else:
            self._from_anyone(entry, None)
        self._after_entry()
        if seat and entry.id:
            seat.applied_requests[entry.id] = len(seat.event_log)
        elif entry.id:
            self.applied_admin_requests.add(entry.id)
        self.head += 1
        self.head_at = entry.at
        return self._step

    def _from_seat(self, seat: SeatState, entry: Entry) -> None:
        match entry.input:
            case Move(action):
                self._move(seat, convert(action, self.game.action_type))
                self.turn_clock.timeouts.pop(seat, None)
            case journal.SeatClaimed(new_token_hash):
                seat.hold = entry.id
                seat.token_hash = new_token_hash or seat.token_hash
                self._come_back(seat, by_name=new_token_hash is not None)
            case journal.Online():
                self._come_back(seat, by_name=False)
            case journal.Offline(our_fault):
                self._drop(seat, our_fault)
            case Leave():
                self._leave(seat, "left")
            case Rematch():
                seat.wants_rematch = True
                self._step.add_table_event(events.RematchAsked(self.roster.name(seat)))
            case _:
                self._from_anyone(entry, self.roster.name(seat))

    def _from_anyone(self, entry: Entry, name: str | None) -> None:
        match entry.input:
            case Say(text):
                self._step.add_table_event(events.Said(name, text))
            case Start():
                self._start()
            case Pause(paused):
                self._pause(paused, entry.at)
            case Kick(target):
                self._leave(self.roster.named(target), "kicked")
            case End():
                self._end(ENDED_BY_OPERATOR)
            case journal.TokenReset(target, token_hash):
                seat = self.roster.named(target)
                seat.token_hash, seat.hold = token_hash, ""
            case journal.BotSeated(bot, None):
                self._sit(bot)
            case journal.BotSeated(bot, str(target)):
                self._hand_over(self.roster.named(target), bot)
            case journal.Tick():
                self._tick()
            case journal.EffectResult(effect, value):
                self._step.add_game_events(self.match.deliver(effect, value))
            case journal.Expire():
                self._end(Result([], [], "nobody came back", forfeit=True))
            case journal.Crash():
                self.has_crashed = self._step.is_public = True
                if self.status != "over":
                    self._end(Result([], [], "the game's rules failed", forfeit=True))
            case other:
                raise ValueError(f"{type(other).__name__} takes a seat")

    def _after_entry(self) -> None:
        """What follows from any entry: an ending, a rematch, updates and new turns."""
        if self.status == "playing" and (result := self.match.result()):
            self._end(result)
        if self._step.is_about_table:
            self._update_membership()

        seats, is_live = self.roster.seats, self.is_live
        self._step.record(self.public, seats)
        self.waiting_on = self.match.waiting_on() if is_live else []
        self.rules_deadline = self.match.deadline() if is_live else None
        now = self.match.table.now if self.status == "playing" else None
        self.turn_clock.update(map(seats.__getitem__, self.waiting_on), self._step.movers, now)
        self.deadline = self._next_deadline()

    def _update_membership(self) -> None:
        people = [seat for seat in self.roster.present() if not seat.bot]
        if self.status != "over" and not people and self.roster.anyone_left():
            self._end(Result([], [], "everyone left", forfeit=True))
        if self.status == "over" and self.successors is None and not self.has_crashed:
            self._go_on_if_agreed(people)

    def _next_deadline(self) -> float | None:
        times = [seat.leaves_at for seat in self.roster.seats if seat.leaves_at is not None]
        if self.options.clock:
            times += self.turn_clock.alarms().values()
        if self.rules_deadline is not None:
            times.append(self.rules_deadline)
        return min(times) + self._paused_s if times and self.paused_at is None else None

    # The course of a game

    def _start(self) -> None:
        self.match.table.host = self.roster.host()
        emitted = self.match.start()
        self.status, self.was_started = "playing", True
        self._step.add_table_event(events.Started())
        self._step.add_game_events(emitted)

    def _move(self, seat: SeatState, action: Any) -> None:
        self._step.add_game_events(self.match.act(seat.number, action))
        self._step.movers.append(seat)

    def _pause(self, paused: bool, at: float) -> None:
        if self.paused_at is not None:
            self._paused_s += at - self.paused_at
        self.paused_at = at if paused else None
        self._step.add_table_event(events.Paused(paused))

    def _end(self, result: Result) -> None:
        self.status, self.result, self.paused_at = "over", result, None
        self.match.effects.clear()
        self._step.add_table_event(events.Ended(result))

    def _go_on_if_agreed(self, people: list[SeatState]) -> None:
        roster, present = self.roster, self.roster.present()
        if self.game.drop_in:
            going = [seat for seat in present if roster.player(seat).online]
            agreed = roster.host() is not None and self.was_started
        else:
            going = present[1:] + present[:1]  # so that someone else begins
            agreed = len(going) >= self.game.min_seats and all(p.wants_rematch for p in people)
        if not (people and agreed):
            return
        self.successors = [
            seat.bot or SeatTaken(roster.name(seat), seat.token_hash) for seat in going
        ]
        for seat in roster.seats:
            roster.change(seat, online=False)
            seat.leaves_at = None
        assert self.next_code
        self._step.add_table_event(events.Continued(self.next_code))

    # Coming and going

    def _sit(self, sit: SeatTaken) -> SeatState:
        seat = self.roster.add(sit)
        self._step.add_table_event(events.Joined(sit.name))
        self._seat_changed(seat)
        is_full = len(self.roster.present()) == self.options.seats
        if is_full and not self.game.drop_in:
            self._start()
        return seat

    def _drop(self, seat: SeatState, our_fault: bool) -> None:
        self.roster.change(seat, online=False)
        grace_s = self.options.grace * (GRACE_MULTIPLIER if our_fault else 1)
        if our_fault:
            self.turn_clock.extend(seat, grace_s or self.options.clock)
        running = self.roster.start_graces(self.match.table.now, grace_s)
        self._step.add_table_event(
            events.Dropped(self.roster.name(seat), grace_s if running else None)
        )
        self._seat_changed(seat)

    def _come_back(self, seat: SeatState, by_name: bool) -> None:
        if seat.bot or not self.roster.player(seat).online:
            seat.bot = seat.leaves_at = None
            self.roster.change(seat, online=True, bot=None)
            self._step.add_table_event(events.Returned(self.roster.name(seat), by_name))
            self._seat_changed(seat)

    def _hand_over(self, seat: SeatState, bot: SeatTaken) -> None:
        assert bot.bot
        seat.bot, seat.hold, seat.leaves_at = bot, "", None
        self.roster.change(seat, online=True, bot=bot.bot)
        self._step.add_table_event(events.Replaced(self.roster.name(seat), bot.bot))
        self._seat_changed(seat)

    def _leave(self, seat: SeatState, why: events.Departure) -> None:
        name = self.roster.name(seat)
        self._step.add_table_event(events.Left(name, why))
        seat.leaves_at, seat.wants_rematch = None, False
        if self.status == "waiting" and not self.game.opens_early:
            self.roster.remove(seat)
        else:
            self.roster.change(seat, online=False, left=True)
        if self.status == "playing" and not self.game.plays_on:
            winners = [other.number for other in self.roster.present()]
            deed = "ran out of time" if why == "out_of_time" else "left"
            self._end(Result(winners, [], f"{name} {deed}", forfeit=True))
        self._seat_changed(seat)

    def _seat_changed(self, seat: SeatState) -> None:
        # Whoever is first at a table that has rested finds the others absent through no fault.
        grace_s = self.options.grace * GRACE_MULTIPLIER
        for absent in self.roster.start_graces(self.match.table.now, grace_s):
            self._step.add_table_event(events.Dropped(self.roster.name(absent), grace_s))
        self.match.table.host = self.roster.host()
        if self.is_live:
            self._step.add_game_events(self.match.seat_changed(seat.number))

    # Time

    def _tick(self) -> None:
        now = self.match.table.now
        if self.paused_at is not None:
            return
        if self.is_live and (due := self.match.deadline()) is not None and due <= now:
            self._step.add_game_events(self.match.expire())
            if self._rules_go_on() and self.match.deadline() == due:
                raise RuntimeError("expire() does not move the deadline on")
        for seat, alarm in self.turn_clock.alarms().items():
            if alarm <= now and self._rules_go_on() and seat.number in self.match.waiting_on():
                self._on_turn_alarm(seat, now)
        for seat in self.roster.present():
            if seat.leaves_at is not None and seat.leaves_at <= now:
                self._leave(seat, "absent")

    def _on_turn_alarm(self, seat: SeatState, now: float) -> None:
        turn, name = self.turn_clock.running[seat], self.roster.name(seat)
        assert turn.ends_at is not None
        forfeits = self.turn_clock.is_last_chance(seat) or self._default_move(seat) is None
        if now < turn.ends_at:
            turn.warned = True
            self._step.add_table_event(events.ClockWarning(name, turn.ends_at - now, forfeits))
        elif forfeits:
            self._leave(seat, "out_of_time")
        else:
            self.turn_clock.timeouts[seat] = self.turn_clock.timeouts.get(seat, 0) + 1
            self._step.add_table_event(events.TimedOut(name))
            for _ in range(MAX_DEFAULT_MOVES):
                if (action := self._default_move(seat)) is None:
                    break
                self._move(seat, action)

    def _default_move(self, seat: SeatState) -> Any:
        if self._rules_go_on() and seat.number in self.match.waiting_on():
            return self.game.default_move(self.match.state, seat.number)
        return None

    def _rules_go_on(self) -> bool:
        return self.is_live and self.match.result() is None
