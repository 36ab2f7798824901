"""What a table tells the entity that made it: the lines said there, and its result."""

from collections.abc import Collection

from gamenight.core.model import Result
from gamenight.protocol.base import Done
from gamenight.protocol.commands import Say
from gamenight.protocol.entity import EntityRequest, TableFinished
from gamenight.protocol.room import SaidAtTable

from .table.table import Table


def reports_of(table: Table, was_over: bool) -> list[EntityRequest[Done]]:
    """The reports that follow from the entry that has just been applied."""
    code, entry, seat = table.spec.code, table.entry, table.sender
    if isinstance(entry.input, Say) and table.spec.in_room and seat and seat.owner:
        # Under the player's own id for it, so that the room knows a repeat that comes straight.
        id = players_request_id(seat.owner.id, entry.id)
        return [SaidAtTable(code, seat.owner.id, entry.input.text, id=id)]
    if table.result and not was_over:
        left = {seat.number for seat in table.roster.seats if seat.exit}
        ranks = places(table.result, len(table.roster.seats), left)
        carried, id = table.carry_over(), f"result of {code}"
        return [TableFinished(table.info(), ranks, carried, _no_shows(table), id=id)]
    return []


def players_request_id(player: str, id: str) -> str:
    """What an entity knows a player's request by, so that no player can use up another's id."""
    return f"{player} {id}"


def places(result: Result, seats: int, left: Collection[int]) -> list[int]:
    """Rank the seats from 1: the winners, then the rest by score, then those who left early."""
    if result.forfeit and not result.winners:
        return []
    losers = [seat for seat in range(seats) if seat not in result.winners and seat not in left]
    scores = result.scores if result.winners and len(result.scores) == seats else [0] * seats
    best = max((scores[seat] for seat in result.winners), default=0)
    # Where the winner has the lowest score, as in a game of penalties, lower is better.
    sign = 1 if all(best <= scores[seat] for seat in losers) else -1
    keys = [
        (0, 0) if seat in result.winners else (1, sign * scores[seat]) if seat in losers else (2, 0)
        for seat in range(seats)
    ]
    ranked = sorted(set(keys))
    return [ranked.index(key) + 1 for key in keys]


def _no_shows(table: Table) -> list[int]:
    """The people who never opened the table, or kept the game waiting for its first move."""
    keeping = table.match.waiting_on() if table.was_started and not table.moves else ()
    return [
        seat.number
        for seat in table.roster.seats
        if not (seat.bot or seat.has_moved) and (seat.number in keeping or not seat.connection_id)
    ]
