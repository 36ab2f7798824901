"""Answers the requests to one table, each exactly once however often it is sent."""

from gamenight.bus.keys import Keys
from gamenight.core.sanitize import clean_name
from gamenight.errors import Conflict, Displaced, Forbidden, Invalid, NotFound, Unavailable
from gamenight.protocol import table as requests
from gamenight.protocol.base import Done, Message
from gamenight.protocol.table import Create, Join, TableUpdate

from ..common.worker import Envelope
from ..store.journal import Offline, Online, SeatClaimed, SeatTaken, TableSpec, Tick
from .commands import validate
from .commands.seating import check_newcomer
from .jobs import Deferred, after_the_commit
from .live import DISPLACED, NO_SEAT, LiveTable, SeatConnection
from .repository import LoadedTable
from .snapshots import PUBLIC, SnapshotCache
from .table.logs import EventLog, hash_id
from .table.roster import SeatState
from .table.table import Table
from .updates import public_update, public_view, seat_update

CODE_TAKEN = "That table code is taken."


def handle(loaded: LoadedTable, envelope: Envelope, keys: Keys, cache: SnapshotCache) -> None:
    """Queue the reply to a request. Raises the refusal, or `Deferred` before changing anything."""
    live, request = loaded.live, envelope.message
    live.run_due_timers()
    if live.next_lookup():
        raise after_the_commit()
    if isinstance(request, Join | requests.Watch) and request.after is not None:
        for serial, log in _logs_to_send(live.table, request, keys).items():
            if not log.can_catch_up(after := log.absolute(request.after)):
                raise Deferred(cache.fetch(live.table, loaded.checkpoint, serial, after))
    live.queue_message(envelope.sender, _answer(live, envelope.sender, request, keys), envelope.ref)


def _logs_to_send(table: Table, request: Join | requests.Watch, keys: Keys) -> dict[int, EventLog]:
    """The event log that a request will be answered from, if its audience has one yet."""
    if isinstance(request, requests.Watch):
        return {PUBLIC: table.public}
    seat = table.roster.by_token(keys.token_hash(request.token))
    if seat is None and request.name and table.options.rejoin == "name":
        seat = table.roster.namesake(clean_name(request.name))
    return {seat.serial: seat.event_log} if seat else {}


def _answer(live: LiveTable, sender: str, request: Message, keys: Keys) -> Message:
    table = live.table
    match request:
        case requests.SeatCommand():
            seat = _seat_of(live, keys.token_hash(request.token))
            if table.spec.done_before and _was_done_before(table.spec, seat, request.id):
                return Done()
            if request.id not in seat.applied_requests:
                if not table.roster.has(seat):
                    raise NotFound(NO_SEAT)
                live.record(validate(table, seat, request.do, keys), seat, request.id)
            return Done(seat.applied_requests.recent.get(request.id, 0))
        case Create(name=""):
            if _is_new(table):
                live.record(Tick(), None, request.id)
            if request.id not in table.applied_admin_requests:
                raise Conflict(CODE_TAKEN)
            return public_update(table, live.now(), [], live.info, public_view(table))
        case Join():
            return _join(live, sender, request, keys.token_hash(request.token))
        case requests.Detach():
            _detach(live, _seat_of(live, keys.token_hash(request.token)), request.hold)
            return Done()
        case requests.Watch(after):
            events = table.public.since(after)
            return public_update(table, live.now(), events, live.info, public_view(table))
        case requests.AdminCommand():
            if request.id not in table.applied_admin_requests:
                live.record(validate(table, None, request.do, keys), None, request.id)
            return Done()
    raise Invalid("That is not a request for a table.")


def _is_new(table: Table) -> bool:
    """Whether nobody has made a table theirs yet. Its rules may have looked something up."""
    roster = table.roster
    return not (
        roster.seats or roster.gone or table.applied_admin_requests.recent or table.spec.queued
    )


def _was_done_before(spec: TableSpec, seat: SeatState, id: str) -> bool:
    older = spec.older_done_before.get(seat.token_hash, b"")
    return id in spec.done_before.get(seat.token_hash, ()) or hash_id(id) in older


def _seat_of(live: LiveTable, token_hash: bytes) -> SeatState:
    if seat := live.table.roster.by_token(token_hash):
        return seat
    if token_hash in live.table.roster.gone:
        raise NotFound(NO_SEAT)
    raise Forbidden("That rejoin code has no seat at this table.")


def _join(live: LiveTable, sender: str, join: Join, token_hash: bytes) -> TableUpdate:
    table = live.table
    if join.name and not table.roster.by_token(token_hash) and token_hash not in table.roster.gone:
        if isinstance(join, Create) and not _is_new(table):
            raise Conflict(CODE_TAKEN)
        _seat_newcomer(live, join, token_hash)
    seat = _seat_of(live, token_hash)

    # Someone who has left, or gone on to the next table, can still see how this one stands.
    if table.roster.has(seat) and table.successors is None:
        is_bot = seat.bot is not None and token_hash == seat.bot.token_hash
        if not is_bot:
            _claim_seat(live, seat, join.id)
        live.attach(seat, SeatConnection(sender, join.id, join.public_events, is_bot))
    return seat_update(
        table, live.now(), seat.event_log.since(join.after), live.info, seat, join.id
    )


def _claim_seat(live: LiveTable, seat: SeatState, connection_id: str) -> None:
    if connection_id not in seat.applied_requests:
        live.record(SeatClaimed(), seat, connection_id)
    elif connection_id != seat.connection_id:
        raise Displaced(DISPLACED)
    elif not live.table.roster.player(seat).online:
        live.record(Online(), seat)


def _seat_newcomer(live: LiveTable, join: Join, token_hash: bytes) -> None:
    table = live.table
    if any(join.id in seat.applied_requests for seat in table.roster.seats):
        raise Displaced("Your seat has a new rejoin code.")
    namesake = table.roster.namesake(clean_name(join.name))
    if namesake and table.options.rejoin == "name" and table.status != "over":
        if not table.roster.player(namesake).online:
            live.record(SeatClaimed(token_hash), namesake, join.id)
            return
        if namesake not in live.connections and not namesake.bot:
            raise Unavailable("That seat is being kept for its player for a moment.")
    live.record(SeatTaken(check_newcomer(table, join.name), token_hash), None, join.id)


def _detach(live: LiveTable, seat: SeatState, connection_id: str) -> None:
    if seat in live.connections and live.connections[seat].id == connection_id:
        live.detach(seat)
    if connection_id == seat.connection_id and live.table.roster.player(seat).online:
        live.record(Offline(), seat)
