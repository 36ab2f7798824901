"""What an audience is sent. Every view that leaves an engine is made here."""

from collections.abc import Sequence
from typing import Any

from msgspec import Raw

from gamenight.model import TableInfo
from gamenight.wire.table import Delta

from ..store.records import PublicRecord
from .roster import Seat
from .table import Table


def public_delta(table: Table, now: float, events: list[Raw], info: TableInfo | None) -> Delta:
    return Delta(
        len(table.public), events, _view(table, None), _waiting_on(table), _left(table, now), info
    )


def seat_delta(
    table: Table, now: float, events: list[Raw], info: TableInfo | None, seat: Seat, hold: str
) -> Delta:
    number = seat.number
    can_move = table.is_live and table.paused_at is None and not table.roster.player(seat).left
    moves: Sequence[Any] = table.match.moves(number) if can_move else ()
    return Delta(
        *(len(seat.heard), events, _view(table, number), _waiting_on(table), _left(table, now)),
        table=info,
        hold=hold,
        seat=number,
        follows=len(table.public),
        moves=list(moves),
    )


def public_record(table: Table) -> PublicRecord:
    return PublicRecord(table.info(), table.public, _view(table, None))


def _view(table: Table, number: int | None) -> Any:
    return table.match.view(number) if table.match.is_set_up and not table.has_crashed else None


def _waiting_on(table: Table) -> list[int]:
    return [seat.number for seat in table.turns.running]


def _left(table: Table, now: float) -> float | None:
    deadline = table.match.deadline() if table.is_live else None
    return None if deadline is None else max(0.0, deadline - table.game_time(now))
