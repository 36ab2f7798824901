"""Answers the requests to one table, each exactly once however often it is sent."""

from gamenight.bus.keys import Keys
from gamenight.core.sanitize import clean_name
from gamenight.errors import Conflict, Displaced, Forbidden, Invalid, NotFound, Unavailable
from gamenight.protocol import table as requests
from gamenight.protocol.base import Done, Message
from gamenight.protocol.table import Create, Join, TableUpdate

from ..common.worker import Envelope
from ..store.journal import Offline, Online, SeatClaimed, SeatTaken, Tick
from .commands import validate
from .commands.seating import check_newcomer
from .live import DISPLACED, NO_SEAT, LiveTable, SeatConnection
from .table.event_log import events_since
from .table.roster import SeatState
from .updates import public_update, seat_update

CODE_TAKEN = "That table code is taken."


def handle(live: LiveTable, envelope: Envelope, keys: Keys) -> None:
    live.run_due_timers()
    reply = _answer(live, envelope.sender, envelope.message, keys)
    live.queue_message(envelope.sender, reply, envelope.ref)


def _answer(live: LiveTable, sender: str, request: Message, keys: Keys) -> Message:
    table = live.table
    match request:
        case requests.SeatCommand():
            seat = _seat_of(live, keys.token_hash(request.token))
            if request.id in table.spec.done_before.get(seat.token_hash, ()):
                return Done()
            if request.id not in seat.applied_requests:
                if not table.roster.has(seat):
                    raise NotFound(NO_SEAT)
                live.record(validate(table, seat, request.do, keys), seat, request.id)
            return Done(seat.applied_requests[request.id])
        case Create(name=""):
            if not table.head and not table.roster.seats:
                live.record(Tick(), None, request.id)
            if request.id not in table.applied_admin_requests:
                raise Conflict(CODE_TAKEN)
            return public_update(table, live.now(), [], live.info)
        case Join():
            return _join(live, sender, request, keys.token_hash(request.token))
        case requests.Detach():
            _detach(live, _seat_of(live, keys.token_hash(request.token)), request.hold)
            return Done()
        case requests.Watch(after):
            return public_update(table, live.now(), events_since(table.public, after), live.info)
        case requests.AdminCommand():
            if request.id not in table.applied_admin_requests:
                live.record(validate(table, None, request.do, keys), None, request.id)
            return Done()
    raise Invalid("That is not a request for a table.")


def _seat_of(live: LiveTable, token_hash: bytes) -> SeatState:
    if seat := live.table.roster.by_token(token_hash):
        return seat
    if token_hash in live.table.roster.gone:
        raise NotFound(NO_SEAT)
    raise Forbidden("That rejoin code has no seat at this table.")


def _join(live: LiveTable, sender: str, join: Join, token_hash: bytes) -> TableUpdate:
    table = live.table
    if join.name and not table.roster.by_token(token_hash) and token_hash not in table.roster.gone:
        if isinstance(join, Create) and (table.head or table.roster.seats):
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
        table, live.now(), events_since(seat.event_log, join.after), live.info, seat, join.id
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
    namesake = table.roster.by_name(clean_name(join.name))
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
