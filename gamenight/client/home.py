"""A player's home screen: what the lobby has stored, and whose turn the tables say it is."""

import asyncio

from msgspec import Struct

from gamenight.core.model import TableInfo
from gamenight.errors import GamenightError, InternalError
from gamenight.protocol.players import GetHome, OwnClub, OwnRoom, OwnSeat
from gamenight.protocol.table import Watch

from .requester import Requester

PEEK_S = 2.0


class MyTable(Struct, frozen=True):
    code: str
    game: str
    my_turn: bool
    seat: int
    table: TableInfo
    fault: str | None = None  # why it has been set aside


class Me(Struct, frozen=True):
    """A player, with what their home screen shows."""

    id: str
    name: str
    colour: str
    emoji: str
    tables: list[MyTable]  # unfinished: those waiting for you first, and then the newest
    results: list[MyTable]  # that you have not seen
    clubs: list[OwnClub]
    room: OwnRoom | None  # the last that you went into, of those that you are in


async def get_me(requester: Requester) -> Me:
    """The store does not have whose turn it is, since that would cost every move a write."""
    home = await requester.call(GetHome())
    tables = await asyncio.gather(*(_look_at(requester, seat) for seat in home.seats))
    who = home.player
    return Me(
        *(who.id, who.name, who.colour, who.emoji),
        tables=sorted(tables, key=lambda table: not table.my_turn),
        results=[_my_table(seat) for seat in home.results],
        clubs=home.clubs,
        room=home.room,
    )


async def _look_at(requester: Requester, seat: OwnSeat) -> MyTable:
    try:
        update = await requester.unlimited().call(Watch(), seat.table.code, PEEK_S)
    except GamenightError as error:  # one table's trouble must not hide the others
        return _my_table(seat, fault=str(error) if isinstance(error, InternalError) else None)
    is_running = seat.table.status == "playing" and not seat.table.paused
    return _my_table(seat, is_running and seat.seat in update.waiting_on)


def _my_table(seat: OwnSeat, my_turn: bool = False, fault: str | None = None) -> MyTable:
    return MyTable(seat.table.code, seat.table.game, my_turn, seat.seat, seat.table, fault)
