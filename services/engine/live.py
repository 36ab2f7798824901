"""A table in an engine's memory: the connections to its seats, and its uncommitted work."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from gamenight.access.caller import caller_at
from gamenight.core.faults import TableFault
from gamenight.core.model import TableInfo
from gamenight.errors import Displaced, GamenightError, NotFound, Unavailable
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Done, Message
from gamenight.protocol.broker import Beat
from gamenight.protocol.commands import Move, Start
from gamenight.protocol.entity import EntityRequest
from gamenight.protocol.table import AssignBot, GroupedUpdates, Released, TableUpdate
from gamenight.rules.effects import Lookup

from ..store.journal import Entry, Input, Offline, Tick
from . import commands
from .rebuild import checksum
from .reports import reports_of
from .table.roster import SeatState
from .table.step import Step
from .table.table import Table, without_refusal
from .updates import UpdateGroup, public_update, public_view, seat_update

RECONNECT_S = 5.0  # for a connection to come back before its seat goes offline
ASSIGN_BOT_S = 2.0
TICK_S = 5.0
MAX_CONNECTIONS_OF_SEAT = 8
MAX_MESSAGE_BYTES = 8 * 2**20  # half of it may be events to catch up on

NO_SEAT = "You no longer have a seat at that table."
NEW_TOKEN = "Your seat has a new rejoin code."
DISPLACED = "Your seat was taken over by another connection."


class SeatConnection(NamedTuple):
    """Where a seat's updates go."""

    address: str
    id: str  # of its join
    public_events: bool
    is_bot: bool
    token_hash: bytes  # the seat's, when it connected
    is_hidden: bool
    is_grouped: bool

    def is_current(self, seat: SeatState) -> bool:
        if self.is_bot:
            return seat.bot is not None
        if seat.owner:
            return self.token_hash == seat.token_hash and not seat.bot
        return self.id == seat.connection_id


class Ack(NamedTuple):
    """Where the answer to a command goes."""

    address: str
    ref: int


class ReconnectWindow(NamedTuple):
    """How long an online seat with no connection waits for one."""

    until: float
    our_fault: bool = True


class LiveTable:
    def __init__(self, table: Table, clock: Callable[[], float], now: float) -> None:
        self.table = table
        self.code = table.spec.code
        self.connections: dict[SeatState, dict[str, SeatConnection]] = {}  # by id; none is empty
        self.reconnect_windows: dict[SeatState, ReconnectWindow] = {}
        self.info: TableInfo = table.info()  # as its audiences were last told
        self.unsaved: list[Entry] = []
        self.new_tokens: list[bytes] = []  # the hashes of those that they seat
        self.reports: list[EntityRequest[Done]] = []  # and what they mean to the table's parent
        self.outbox: list[codec.Item] = []  # not to be sent before `unsaved` is on disk
        self.uncounted_moves = 0
        self.logged_status = self.info.status if table.head else None
        self._detached: list[SeatConnection] = []  # since the last commit
        self._clock = clock
        self._offset = now - clock()

    def now(self) -> float:
        """The table time, which stands still while no engine runs the table."""
        return self._clock() + self._offset

    def record(
        self, input: Input, seat: SeatState | None = None, id: str = "", ack: Ack | None = None
    ) -> None:
        """Apply an input, and queue its entry, its updates and any `ack` for the next commit."""
        table, at, number = self.table, self.now(), None if seat is None else seat.number
        if table.head >= 2 * commands.MAX_ENTRIES:
            raise TableFault("its rules take steps without end")
        stored_input: Any = Raw(codec.encode(input))  # before the rules can change it
        if len(stored_input) > MAX_MESSAGE_BYTES:
            raise TableFault(f"its rules made an answer of {len(stored_input):,} bytes")
        entry, was_over = Entry(at, input, number, id), table.result is not None
        if isinstance(input, Move | Start):
            step = commands.apply(table, entry)
        else:
            step = without_refusal(commands.apply, table, entry)
        view = public_view(table) if step.is_public else None
        self._queue_updates(step, at, view, ack, seat.event_log.seq if seat else 0)
        self.unsaved.append(Entry(at, stored_input, number, id, checksum(step, view)))
        if table.spec.parent:
            self.reports += reports_of(table, was_over)
        if isinstance(input, Move):
            self.uncounted_moves += 1
        elif token_hash := getattr(input, "token_hash", None):
            self.new_tokens.append(token_hash)

    def next_lookup(self) -> tuple[int, Lookup] | None:
        """The first lookup that the rules are waiting for. No other step may come before it."""
        for number, effect in self.table.match.effects.items():
            if isinstance(effect, Lookup):
                return number, effect
        return None

    def queue_message(self, address: str, message: Message, ref: int = 0) -> None:
        if len(body := codec.encode(message)) > MAX_MESSAGE_BYTES:
            raise TableFault(f"its rules made a view or events of {len(body):,} bytes")
        self.outbox.append((address, ref, body))

    def publish(self, message: TableUpdate | Beat) -> None:
        self.queue_message(addresses.PUBLISH + addresses.TABLE + self.code, message, message.seq)

    def attach(self, seat: SeatState, connection: SeatConnection) -> None:
        if connection.is_bot:
            self.connections.pop(seat, None)  # that of a bots' service that has gone
        held = self.connections.setdefault(seat, {})
        held[connection.id] = connection
        self.reconnect_windows.pop(seat, None)
        if len(held) > MAX_CONNECTIONS_OF_SEAT:
            self.release(seat, next(iter(held.values())), Displaced(DISPLACED))

    def release(self, seat: SeatState, connection: SeatConnection, why: GamenightError) -> None:
        self.detach(seat, connection.id)
        self._queue_release(connection, why)

    def detach(self, seat: SeatState, id: str) -> bool:
        """Returns whether the seat had that connection."""
        held = self.connections.get(seat, {})
        if connection := held.pop(id, None):
            self._detached.append(connection)
            if not held:
                del self.connections[seat]
        return connection is not None

    def committed(self) -> list[codec.Item]:
        """Empty the outbox and return its items, which may now be sent."""
        outbox, self.outbox, self._detached = self.outbox, [], []
        return outbox

    def abandon(self, why: GamenightError) -> list[codec.Item]:
        """Give up the uncommitted work. Returns the errors to send in place of the outbox."""
        error = codec.encode_error(why)
        replies = [item for item in self.outbox if not item[0].startswith(addresses.PUBLISH)]
        self.outbox = [(to, ref, error) for to, ref, _ in replies if ref]
        for connection in [*(each for _, each in self._attached()), *self._detached]:
            self._queue_release(connection, why)
        return self.outbox

    def forget_peer(self, address: str | None) -> bool:
        """Forget one peer's connections, or with None all. Returns whether there were any."""
        lost = [(seat, each) for seat, each in self._attached() if address in (None, each.address)]
        for seat, connection in lost:
            our_fault = address is None or caller_at(address).is_service
            del self.connections[seat][connection.id]
            if self.connections[seat]:
                continue
            del self.connections[seat]
            wait_s = 0 if seat.bot else RECONNECT_S
            if address and our_fault:
                # Going offline with its gateway adds to the seat's clock, if it comes in time.
                wait_s = min(wait_s, self.table.turn_left_s(seat, self.now()) - 0.01)
            self.reconnect_windows[seat] = ReconnectWindow(self.now() + wait_s, our_fault)
        return bool(lost)

    def next_tick(self) -> float | None:
        """When the journal next needs a tick: at the deadline, or on the way to it.

        An adopted table's clock goes on from its last entry, and these ticks keep that recent.
        """
        deadline, last = self.table.deadline, self.table.head_at
        if deadline is None:
            return None
        return min(deadline, last + max(TICK_S, (deadline - last) / 10))

    def next_due(self) -> float | None:
        if self.reconnect_windows or len(self.connections) < len(self.table.roster.seats):
            self._open_reconnect_windows()
        due = self.next_tick()
        for window in self.reconnect_windows.values():
            due = window.until if due is None else min(due, window.until)
        return due

    def run_due_timers(self) -> None:
        if not self.reconnect_windows and self.table.deadline is None:
            return
        now = self.now()
        for seat, window in list(self.reconnect_windows.items()):
            if window.until <= now and self._needs_connection(seat) and not self.next_lookup():
                if seat.bot:
                    self.queue_message(addresses.BOTS, AssignBot(self.code, seat.bot.bot_key))
                    self.reconnect_windows[seat] = ReconnectWindow(now + ASSIGN_BOT_S)
                else:
                    self.record(Offline(window.our_fault), seat)
        if (tick_at := self.next_tick()) is not None and tick_at <= now and not self.next_lookup():
            self.record(Tick())

    def _attached(self) -> list[tuple[SeatState, SeatConnection]]:
        return [(seat, each) for seat, held in self.connections.items() for each in held.values()]

    def _queue_release(self, connection: SeatConnection, why: GamenightError) -> None:
        self.queue_message(connection.address, Released(connection.id, why.code, str(why)))

    def _open_reconnect_windows(self) -> None:
        self.reconnect_windows = {
            seat: self.reconnect_windows.get(seat)
            or ReconnectWindow(self.now() + (0 if seat.bot else RECONNECT_S))
            for seat in self.table.roster.seats
            if self._needs_connection(seat)
        }

    def _needs_connection(self, seat: SeatState) -> bool:
        roster = self.table.roster
        if seat in self.connections or not (roster.has(seat) and roster.player(seat).online):
            return False
        if not seat.bot:
            return True
        # A bot finishes its turn even with nobody online: a player may only be polling for theirs.
        is_needed = self.table.is_attended or seat in self.table.turn_clock.running
        return is_needed and self.table.status != "over"

    def _queue_updates(
        self, step: Step, now: float, view: Raw | None, ack: Ack | None, done: int
    ) -> None:
        """Queue a message for the topic, and one for each gateway. The sender's carries `ack`."""
        table, news = self.table, None
        if step.is_about_table and (info := table.info()) != self.info:
            news = self.info = info
        shared = public_update(table, now, step.public, news, None, step.stream)
        if view is not None:
            self.publish(replace(shared, view=view))
        groups: defaultdict[str, UpdateGroup] = defaultdict(UpdateGroup)
        for seat, connection in self._attached():
            if not connection.is_current(seat):
                # A player's devices join again, and those whose keys still work get back in.
                is_shared = seat.owner and not (seat.bot or connection.is_bot)
                why = Unavailable(NEW_TOKEN) if is_shared else Displaced(DISPLACED)
                self.release(seat, connection, why)
            elif step.reaches(seat) and seat in table.roster.seats:
                events = step.private.get(seat.number, [])
                if connection.is_grouped and connection.public_events:
                    groups[connection.address].add(table, now, events, seat, connection.id)
                else:
                    heard = shared if connection.public_events else replace(shared, events=[])
                    update = seat_update(table, now, heard, events, seat, connection.id)
                    self.queue_message(connection.address, update)
        for address, group in groups.items():
            ref = ack.ref if ack and ack.address == address else 0
            body = codec.encode(GroupedUpdates(shared, group.parts, group.values, ref and done))
            if len(body) <= MAX_MESSAGE_BYTES:
                self.outbox.append((address, ref, body))
                ack = None if ref else ack
            else:
                for update in group.ungrouped(shared):
                    self.queue_message(address, update)
        for seat, connection in self._attached() if step.is_about_table else ():
            if not table.roster.has(seat):
                self.release(seat, connection, NotFound(NO_SEAT))
        if ack:
            self.queue_message(ack.address, Done(done), ack.ref)
