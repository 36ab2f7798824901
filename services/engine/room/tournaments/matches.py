"""Makes a tournament's tables, ends them at their deadlines, and takes their results.

A table, its entry in the room's journal and its players' notifications are one transaction, so a
crash leaves all of them or none.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from gamenight.core.model import Result
from gamenight.errors import GamenightError
from gamenight.protocol.commands import Abandon, Unseat
from gamenight.protocol.entity import TableFinished
from gamenight.protocol.tournament_info import Fixture, round_name

from ....store import StoreError
from ...entities.context import EntityContext
from ...seated_tables import Bot
from ...table.table import Table
from ...tournament.tournament import Tournament
from ..games import Finished, TablesSet, round_table
from ..membership import tell_players
from ..state import RoomEntry, RoomState, RoundTable
from . import entries, people

LOST = Result([], [], "its table could not be played", forfeit=True)
AS_SUBJECT = {  # of "... is ready."
    "Final": "The final",
    "Semi-finals": "The semi-final round",
    "Quarter-finals": "The quarter-final round",
}


class TablesAdded(RoomEntry, tag="tables_added", frozen=True):
    """Some players go on to new tables, while the others play on at theirs."""

    tables: list[RoundTable]

    def apply(self, room: RoomState, at: float) -> None:
        moving = {player for table in self.tables for player in table.players if player}
        kept = [table for table in room.tables if moving.isdisjoint(table.players)]
        room.tables = [*kept, *map(replace, self.tables)]


def advance(room: RoomState, tournament: Tournament, context: EntityContext) -> None:
    """Do whatever is due. If nothing is, it neither reads nor writes the store."""
    if overdue := tournament.overdue(context.now):
        _call_time(tournament, overdue, context)
    _send_orders(room, tournament, context)
    if tournament.ready(context.now) and _can_begin(room, tournament):
        withdraw_departed(room, tournament, context)
        _send_orders(room, tournament, context)
        if ready := tournament.ready(context.now):
            _begin(room, tournament, ready, context)


def due_at(room: RoomState) -> float | None:
    """When `advance` next has something to do for any of a room's tournaments."""
    times = (each.next_due(_can_begin(room, each)) for each in room.tournaments_playing())
    return min((time for time in times if time is not None), default=None)


def take_result(room: RoomState, news: TableFinished, context: EntityContext) -> None:
    """Count a table's result, if a tournament is waiting for it."""
    code, result = news.table.code, news.table.result
    for tournament in room.tournaments_playing():
        if result and code in tournament.seats:
            context.record(entries.Played(tournament.number, code, result, news.no_shows))
            advance(room, tournament, context)


def withdraw_departed(room: RoomState, tournament: Tournament, context: EntityContext) -> None:
    for entrant in people.departed(room, tournament, context):
        if tournament.is_unfinished:
            context.record(entries.Withdrew(tournament.number, entrant.number))


def _can_begin(room: RoomState, tournament: Tournament) -> bool:
    """One that is played together waits while the room is empty, or is playing something else."""
    is_free = all(table.is_over or table.code in tournament.seats for table in room.tables)
    return not tournament.settings.together or (is_free and bool(room.online()))


def _call_time(tournament: Tournament, overdue: Sequence[Fixture], context: EntityContext) -> None:
    context.record(entries.TimeUp(tournament.number, [match.number for match in overdue]))
    for code in [match.table for match in overdue if match.table]:
        if context.store.faults.has(code):  # it is set aside, so it will not report
            context.record(entries.Played(tournament.number, code, LOST))


def _send_orders(room: RoomState, tournament: Tournament, context: EntityContext) -> None:
    if not (orders := tournament.orders):
        return
    context.record(entries.OrdersSent(tournament.number))
    for each in orders:
        table = room.table(each.table)
        if each.seat is None:
            context.order(each.table, Abandon(each.reason))
            if table and not table.is_over and each.table not in tournament.seats:
                context.record(Finished(each.table))
        elif table:
            context.order(each.table, Unseat(table.names[each.seat]))
        elif info := context.store.tables.info(each.table):
            context.order(each.table, Unseat(info.players[each.seat].name))


def _begin(
    room: RoomState, tournament: Tournament, ready: Sequence[Fixture], context: EntityContext
) -> None:
    try:
        tables = {match.number: _plan(room, tournament, match, context) for match in ready}
    except StoreError:
        raise
    except GamenightError as error:  # as when the game, or its deck, has been removed
        context.record(entries.Postponed(tournament.number, str(error)))
        return
    for table in tables.values():
        context.add_table(table)
    seated = [round_table(table.info()) for table in tables.values()]
    if tournament.settings.together:
        context.record(TablesAdded(seated) if room.is_playing else TablesSet(seated))
    _notify(room, tournament, [p for table in seated for p in table.players if p], context)
    codes = {number: table.spec.code for number, table in tables.items()}
    context.record(entries.MatchesBegun(tournament.number, codes))


def _plan(room: RoomState, tournament: Tournament, match: Fixture, context: EntityContext) -> Table:
    settings = tournament.settings
    entrants = [tournament.entrants[number] for number in tournament.seating(match)]
    return context.plan_table(
        settings.game,
        settings.options,
        [each.player or Bot(each.bot or "", each.name) for each in entrants],
        scope=room.scope,
        chooser=tournament.organiser,
        friendly=settings.friendly,
        everyone=[each.player for _, each in sorted(tournament.entrants.items()) if each.player],
        muted=room.muted,
        carried=room.carried.get(settings.game),
        tournament=f"{settings.name}: {round_name(tournament.summary(), match.round)}",
        own_time=not settings.together,
    )


def _notify(
    room: RoomState, tournament: Tournament, players: list[str], context: EntityContext
) -> None:
    """Tell those whom the room does not take to their tables, and once a round the club."""
    settings, round = tournament.settings, tournament.round
    is_for_club = round > tournament.announced and not settings.together
    name = round_name(tournament.summary(), round)
    here = room.online() if settings.together else []
    context.write(
        context.store.notifications.round_ready,
        f"{context.code} {tournament.number}",
        settings.name,
        AS_SUBJECT.get(name, name),
        [player for player in players if player not in here],
        f"/#/tournament/{room.code}-{tournament.number}",
        context.now,
        room.scope if is_for_club else "",
    )
    tell_players(players, context)
