"""Makes the updates for seats and spectators. Every view that leaves an engine is made here."""

from typing import Any

from msgspec import Raw

from gamenight.core.model import TableInfo
from gamenight.protocol.table import TableUpdate

from ..store.journal import PublicRecord
from .table.roster import SeatState
from .table.table import Table


def public_update(
    table: Table, now: float, events: list[Raw], info: TableInfo | None
) -> TableUpdate:
    view = _view(table, None)
    return TableUpdate(len(table.public), events, view, table.waiting_on, _left(table, now), info)


def seat_update(
    table: Table, now: float, events: list[Raw], info: TableInfo | None, seat: SeatState, id: str
) -> TableUpdate:
    number, seq, follows = seat.number, len(seat.event_log), len(table.public)
    can_move = table.is_live and table.paused_at is None and not table.roster.players[number].left
    moves = list(table.match.moves(number)) if can_move else []
    view, left_s = _view(table, number), _left(table, now)
    return TableUpdate(
        seq, events, view, table.waiting_on, left_s, info, id, number, follows, moves
    )


def public_record(table: Table) -> PublicRecord:
    return PublicRecord(table.info(), table.public, _view(table, None))


def _view(table: Table, number: int | None) -> Any:
    return table.match.view(number) if table.match.is_set_up and not table.has_crashed else None


def _left(table: Table, now: float) -> float | None:
    deadline = table.rules_deadline
    return None if deadline is None else max(0.0, deadline - table.game_time(now))
