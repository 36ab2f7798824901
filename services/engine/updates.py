"""Makes the updates for seats and spectators. Every view that leaves an engine is made here."""

from typing import Any

from msgspec import Raw, json, msgpack
from msgspec.structs import replace

from gamenight.core.model import TableInfo, Timers
from gamenight.core.streams import StreamChange
from gamenight.protocol.table import EncodedValue, SeatPart, TableUpdate

from .table.roster import SeatState
from .table.table import Table, without_refusal

_to_msgpack, _to_json = msgpack.Encoder().encode, json.Encoder().encode


def public_view(table: Table) -> Raw:
    """The spectators' view, encoded at once: it may share the state, which moves on."""
    return Raw(_to_msgpack(_view(table, None)))


def public_update(
    table: Table,
    now: float,
    events: list[Raw],
    info: TableInfo | None,
    view: Raw | None,
    stream: StreamChange | None = None,
) -> TableUpdate:
    """The spectators' update. Without a view, it is what all seats' updates share."""
    waiting_on, left_s = table.waiting_on, _left(table, now)
    timers = _timers(table, now, waiting_on)
    return TableUpdate(
        table.public.seq, events, view, waiting_on, left_s, info, timers=timers, stream=stream
    )


def seat_update(
    table: Table, now: float, shared: TableUpdate, events: list[Raw], seat: SeatState, id: str
) -> TableUpdate:
    """A seat's whole update: what is `shared`, with its own `events`. Encode it at once."""
    values = [_view(table, seat.number), _moves(table, seat.number)]
    return _seat_part(table, now, events, seat, id, 0, 1).to_update(shared, values)


class UpdateGroup:
    """Collects one step's updates for the seats that one gateway holds."""

    __slots__ = ("_indexes", "parts", "values")

    def __init__(self) -> None:
        self.parts: list[SeatPart] = []
        self.values: list[EncodedValue] = []
        self._indexes: dict[bytes, int] = {}

    def add(self, table: Table, now: float, events: list[Raw], seat: SeatState, id: str) -> None:
        view = self._index(_view(table, seat.number))
        moves = self._index(_moves(table, seat.number))
        self.parts.append(_seat_part(table, now, events, seat, id, view, moves))

    def ungrouped(self, shared: TableUpdate) -> list[TableUpdate]:
        values = [Raw(value.msgpack) for value in self.values]
        return [part.to_update(shared, values) for part in self.parts]

    def _index(self, value: object) -> int:
        index = self._indexes.setdefault(packed := _to_msgpack(value), len(self.values))
        if index == len(self.values):
            try:
                self.values.append(EncodedValue(packed, _to_json(value)))
            except (TypeError, ValueError):  # a terminal may show it all the same
                self.values.append(EncodedValue(packed, b""))
        return index


def with_stream(update: TableUpdate, stream: StreamChange | None) -> TableUpdate:
    return update if stream is None else replace(update, stream=stream)


def with_whole_stream(update: TableUpdate, table: Table) -> TableUpdate:
    """Complete a reply, whose reader may have none of the stream."""
    return with_stream(update, None if table.stream is None else StreamChange(0, table.stream))


def _seat_part(
    table: Table, now: float, events: list[Raw], seat: SeatState, id: str, view: int, moves: int
) -> SeatPart:
    number, waiting_on, timers = seat.number, None, None
    if number in table.awaited and number not in table.waiting_on:
        waiting_on = [*table.waiting_on, number]
        timers = _timers(table, now, waiting_on)
    return SeatPart(id, number, seat.event_log.seq, view, moves, events, waiting_on, timers)


def _moves(table: Table, number: int) -> list[Any]:
    is_due = number in table.awaited or (table.game.out_of_turn and table.is_live)
    can_move = is_due and table.paused_at is None and not table.roster.players[number].left
    return list(without_refusal(table.match.moves, number)) if can_move else []


def _view(table: Table, number: int | None) -> Any:
    has_view = table.match.is_set_up and not table.has_crashed
    return without_refusal(table.game.view, table.match.state, number) if has_view else None


def _left(table: Table, now: float) -> float | None:
    deadline = table.rules_deadline
    return None if deadline is None else max(0.0, deadline - table.game_time(now))


def _timers(table: Table, now: float, waiting_on: list[int]) -> Timers | None:
    if table.deadline is None or table.status == "over":
        return None
    game_now, seats, turns = table.game_time(now), table.roster.seats, table.turn_clock.running

    def left_s(until: float | None) -> float | None:
        return None if until is None else max(0.0, until - game_now)

    turn_s = [left_s(turns[seat].ends_at) if seat.number in waiting_on else None for seat in seats]
    grace_s = [left_s(seat.leaves_at) for seat in seats]
    stopped_s = table.time_credit.stop_left_s(now)
    is_running = stopped_s or any(each is not None for each in turn_s + grace_s)
    clock = table.turn_clock
    time_s = [clock.time_left_s(seat, game_now) for seat in seats] if clock.clocks.time else []
    return Timers(turn_s, grace_s, stopped_s, time_s) if is_running else None
