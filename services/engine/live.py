"""A table in an engine's memory: who holds its seats, and what waits for the next commit."""

from collections.abc import Callable
from typing import NamedTuple

from gamenight.core.model import TableInfo
from gamenight.errors import Displaced, GamenightError, NotFound
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Message
from gamenight.protocol.commands import Move
from gamenight.protocol.table import AssignBot, Released

from ..store.journal import Entry, Input, Offline, Tick
from .table.event_log import Step
from .table.roster import SeatState
from .table.table import Table
from .updates import public_update, seat_update

RECONNECT_S = 5.0  # for a holder to come back before its seat goes offline
ASSIGN_BOT_S = 2.0
MARK_S = 5.0

NO_SEAT = "You no longer have a seat at that table."
DISPLACED = "Your seat was taken over by another connection."


class SeatConnection(NamedTuple):
    address: str
    hold: str
    public_events: bool
    is_bot: bool

    def still_holds(self, seat: SeatState) -> bool:
        return seat.bot is not None if self.is_bot else self.hold == seat.hold


class ReconnectWindow(NamedTuple):
    until: float
    our_fault: bool = True


class LiveTable:
    def __init__(self, table: Table, clock: Callable[[], float], now: float) -> None:
        self.table = table
        self.code = table.spec.code
        self.connections: dict[SeatState, SeatConnection] = {}
        self.reconnect_windows: dict[SeatState, ReconnectWindow] = {}
        self.info: TableInfo = table.info()  # as its audiences were last told
        self.unsaved: list[Entry] = []
        self.outbox: list[codec.Item] = []  # not to be sent before `unsaved` is on disk
        self.uncounted_moves = 0
        self.noted_status = self.info.status if table.head else None  # in the logbook
        self._let_go: list[SeatConnection] = []  # since the last commit
        self._clock = clock
        self._offset = now - clock()

    def now(self) -> float:
        """In table time."""
        return self._clock() + self._offset

    def record(self, input: Input, seat: SeatState | None = None, id: str = "") -> None:
        entry = Entry(self.now(), input, None if seat is None else seat.number, id)
        step = self.table.apply(entry)
        try:
            self._queue_updates(step, entry.at)
        except GamenightError as error:  # it must not pass for a refusal: the state has changed
            raise RuntimeError("a view raised an error") from error
        self.unsaved.append(entry)
        self.uncounted_moves += isinstance(input, Move)

    def queue_message(self, address: str, message: Message, ref: int = 0) -> None:
        self.outbox.append((address, ref, codec.encode(message)))

    def attach(self, seat: SeatState, connection: SeatConnection) -> None:
        self.connections[seat] = connection
        self.reconnect_windows.pop(seat, None)

    def release(self, seat: SeatState, why: GamenightError) -> None:
        self.let_go(seat)
        self._post_release(self._let_go[-1], why)

    def let_go(self, seat: SeatState) -> None:
        if connection := self.connections.pop(seat, None):
            self._let_go.append(connection)

    def committed(self) -> list[codec.Item]:
        """Returns the mail, which may now be sent."""
        outbox, self.outbox, self._let_go = self.outbox, [], []
        return outbox

    def abandon(self, why: GamenightError) -> list[codec.Item]:
        """Nothing since the last commit has happened. Returns what to say in place of the mail."""
        asked = [
            (to, ref) for to, ref, _ in self.outbox if ref and not to.startswith(addresses.PUBLISH)
        ]
        self.outbox = [(to, ref, codec.encode_error(why)) for to, ref in asked]
        for connection in [*self.connections.values(), *self._let_go]:
            self._post_release(connection, why)
        return self.outbox

    def forget_peer(self, address: str | None) -> bool:
        """Forget one peer's holds; with None, everyone's. True if there were any."""
        lost = [
            seat
            for seat, connection in self.connections.items()
            if address in (None, connection.address)
        ]
        for seat in lost:
            our_fault = address is None or address.startswith(addresses.SERVICE)
            del self.connections[seat]
            wait_s = 0 if seat.bot else RECONNECT_S
            if address and our_fault:
                # Going offline with its gateway adds to the seat's clock, if it comes in time.
                wait_s = min(wait_s, self.table.turn_left_s(seat, self.now()) - 0.01)
            self.reconnect_windows[seat] = ReconnectWindow(self.now() + wait_s, our_fault)
        return bool(lost)

    def next_mark(self) -> float | None:
        """When the journal next needs a tick: at the deadline, or on the way to it.

        An adopted table's clock goes on from its last entry, and the marks keep that recent.
        """
        deadline, last = self.table.deadline, self.table.head_at
        if deadline is None:
            return None
        return min(deadline, last + max(MARK_S, (deadline - last) / 10))

    def next_due(self) -> float | None:
        if self.reconnect_windows or len(self.connections) < len(self.table.roster.seats):
            self._note_unheld()
        due = self.next_mark()
        for reconnect_windows in self.reconnect_windows.values():
            due = reconnect_windows.until if due is None else min(due, reconnect_windows.until)
        return due

    def do_what_is_due(self) -> None:
        if not self.reconnect_windows and self.table.deadline is None:
            return
        now = self.now()
        for seat, reconnect_windows in list(self.reconnect_windows.items()):
            if reconnect_windows.until <= now and self._needs_holder(seat):
                if seat.bot:
                    self.queue_message(addresses.BOTS, AssignBot(self.code, seat.bot.bot_key))
                    self.reconnect_windows[seat] = ReconnectWindow(now + ASSIGN_BOT_S)
                else:
                    self.record(Offline(reconnect_windows.our_fault), seat)
        if (mark := self.next_mark()) is not None and mark <= now:
            self.record(Tick())

    def _post_release(self, connection: SeatConnection, why: GamenightError) -> None:
        self.queue_message(connection.address, Released(connection.hold, why.code, str(why)))

    def _note_unheld(self) -> None:
        self.reconnect_windows = {
            seat: self.reconnect_windows.get(seat)
            or ReconnectWindow(self.now() + (0 if seat.bot else RECONNECT_S))
            for seat in self.table.roster.seats
            if self._needs_holder(seat)
        }

    def _needs_holder(self, seat: SeatState) -> bool:
        roster = self.table.roster
        if seat in self.connections or not (roster.has(seat) and roster.player(seat).online):
            return False
        if not seat.bot:
            return True
        # A bot finishes its turn even with nobody online: a player may only be polling for theirs.
        is_needed = self.table.is_attended or seat in self.table.turn_clock.running
        return is_needed and self.table.status != "over"

    def _queue_updates(self, step: Step, now: float) -> None:
        table, news = self.table, None
        if step.is_about_table and (info := table.info()) != self.info:
            news = self.info = info
        if step.is_public:
            delta = public_update(table, now, step.public, news)
            self.queue_message(addresses.PUBLISH + addresses.TABLE + self.code, delta, delta.seq)
        for seat, connection in list(self.connections.items()):
            if not connection.still_holds(seat):
                self.release(seat, Displaced(DISPLACED))
                continue
            if step.reaches(seat) and seat in table.roster.seats:
                events = seat.event_log[-1][0 if connection.public_events else len(step.public) :]
                self.queue_message(
                    connection.address, seat_update(table, now, events, news, seat, connection.hold)
                )
            if step.is_about_table and not table.roster.has(seat):
                self.release(seat, NotFound(NO_SEAT))
