"""Answers the requests to one table, each exactly once however often it is sent."""

from msgspec.structs import replace

from gamenight.access.caller import Caller
from gamenight.bus.keys import Keys
from gamenight.core.profiles import free_name
from gamenight.core.sanitize import clean_name
from gamenight.errors import Conflict, Displaced, Forbidden, Invalid, NotFound, Unavailable
from gamenight.protocol import table as requests
from gamenight.protocol.base import Done, Message
from gamenight.protocol.table import Create, Join, TableUpdate

from ..common.worker import Envelope
from ..store import Store
from ..store.journal import Offline, Online, SeatAdopted, SeatClaimed, SeatTaken, TableSpec, Tick
from .commands import validate
from .commands.seating import check_newcomer
from .display import as_now
from .jobs import Deferred, after_the_commit
from .live import DISPLACED, NEW_TOKEN, NO_SEAT, Ack, LiveTable, SeatConnection
from .repository import LoadedTable
from .snapshots import PUBLIC, SnapshotCache
from .table.logs import EventLog, hash_id
from .table.roster import SeatState
from .table.table import Table
from .updates import public_update, public_view, seat_update, with_whole_stream

CODE_TAKEN = "That table code is taken."


def handle(
    loaded: LoadedTable, envelope: Envelope, keys: Keys, cache: SnapshotCache, store: Store
) -> None:
    """Queue the reply to a request. Raises the refusal, or `Deferred` before changing anything."""
    live, request = loaded.live, envelope.message
    live.run_due_timers()
    if live.next_lookup():
        raise after_the_commit()
    if isinstance(request, Join | requests.Watch) and request.after is not None:
        for serial, log in _logs_to_send(live.table, request, envelope.caller, keys).items():
            if not log.can_catch_up(after := log.absolute(request.after)):
                raise Deferred(cache.fetch(live.table, loaded.checkpoint, serial, after))
    if isinstance(request, requests.SeatCommand):
        _carry_out(live, envelope, request, keys)
    else:
        live.queue_message(envelope.sender, _answer(live, envelope, keys, store), envelope.ref)


def _carry_out(
    live: LiveTable, envelope: Envelope, command: requests.SeatCommand, keys: Keys
) -> None:
    table, id = live.table, command.id
    seat = _seat_of(table, keys.token_hash(command.token), envelope.caller)
    if table.spec.done_before and _was_done_before(table.spec, seat, id):
        live.queue_message(envelope.sender, Done(), envelope.ref)
    elif id in seat.applied_requests:
        done = Done(seat.applied_requests.recent.get(id, 0))
        live.queue_message(envelope.sender, done, envelope.ref)
    elif not table.roster.has(seat):
        raise NotFound(NO_SEAT)
    else:
        ack = Ack(envelope.sender, envelope.ref)
        live.record(validate(table, seat, command.do, keys), seat, id, ack)


def _logs_to_send(
    table: Table, request: Join | requests.Watch, caller: Caller, keys: Keys
) -> dict[int, EventLog]:
    """The event log that a request will be answered from, if its audience has one yet."""
    if isinstance(request, requests.Watch):
        return {PUBLIC: table.public}
    seat = _find_seat(table, keys.token_hash(request.token), caller)
    if seat is None and request.name:
        seat = _retakable(table, caller.player.name if caller.player else clean_name(request.name))
    return {seat.serial: seat.event_log} if seat else {}


def _answer(live: LiveTable, envelope: Envelope, keys: Keys, store: Store) -> Message:
    table, request, caller = live.table, envelope.message, envelope.caller
    match request:
        case Create(name=""):
            if _is_new(table):
                live.record(Tick(), None, request.id)
            if request.id not in table.applied_admin_requests:
                raise Conflict(CODE_TAKEN)
            return public_update(table, live.now(), [], live.info, public_view(table))
        case Join():
            return _shown(live, _join(live, envelope, request, keys, store), store)
        case requests.AdoptSeat():
            _adopt(live, _seat_of(table, keys.token_hash(request.token), caller), caller)
            return Done()
        case requests.Detach():
            _detach(live, _seat_of(table, keys.token_hash(request.token), caller), request)
            return Done()
        case requests.Watch(after):
            events = table.public.since(after)
            update = public_update(table, live.now(), events, live.info, public_view(table))
            return _shown(live, update, store)
        case requests.AdminCommand():
            if request.id not in table.applied_admin_requests:
                live.record(validate(table, None, request.do, keys), None, request.id)
            return Done()
    raise Invalid("That is not a request for a table.")


def _shown(live: LiveTable, update: TableUpdate, store: Store) -> TableUpdate:
    """A seat keeps its name until the game is over, since commands and rules go by it."""
    update = with_whole_stream(update, live.table)
    return as_now(store.players, live.info, [update])[0] if live.info.result else update


def _is_new(table: Table) -> bool:
    """Whether nobody has made a table theirs yet. Its rules may have looked something up."""
    roster = table.roster
    return not (
        roster.seats or roster.gone or table.applied_admin_requests.recent or table.spec.queued
    )


def _was_done_before(spec: TableSpec, seat: SeatState, id: str) -> bool:
    older = spec.older_done_before.get(seat.token_hash, b"")
    return id in spec.done_before.get(seat.token_hash, ()) or hash_id(id) in older


def _find_seat(table: Table, token_hash: bytes, caller: Caller) -> SeatState | None:
    return table.roster.by_token(token_hash) or table.roster.by_player(caller.ids)


def _seat_of(table: Table, token_hash: bytes, caller: Caller) -> SeatState:
    if seat := _find_seat(table, token_hash, caller):
        return seat
    if token_hash in table.roster.gone:
        raise NotFound(NO_SEAT)
    if caller.player:
        raise NotFound("You have no seat at that table.")
    raise Forbidden("That rejoin code has no seat at this table.")


def _join(live: LiveTable, envelope: Envelope, join: Join, keys: Keys, store: Store) -> TableUpdate:
    table, caller, token_hash = live.table, envelope.caller, keys.token_hash(join.token)
    roster, own = table.roster, table.roster.by_player(caller.ids)
    if join.name and not roster.by_token(token_hash) and token_hash not in roster.gone:
        if isinstance(join, Create) and not _is_new(table):
            raise Conflict(CODE_TAKEN)
        if not (own and roster.has(own)):
            code = join.club if isinstance(join, Create) else join.member_of
            is_guest = store.clubs.is_guest(keys, table.spec.scope, caller, code)
            _seat_newcomer(
                live, join, SeatTaken("", token_hash, player=caller.player, guest=is_guest)
            )
    seat = _seat_of(table, token_hash, caller)
    is_bot = seat.bot is not None and token_hash == seat.bot.token_hash

    # Someone who has left, or gone on to the next table, can still see how this one stands.
    if roster.has(seat) and table.successors is None:
        if not is_bot:
            _adopt(live, seat, caller)
            _claim_seat(live, seat, join.id)
        about = join.public_events, is_bot, seat.token_hash, join.hidden, join.grouped
        live.attach(seat, SeatConnection(envelope.sender, join.id, *about))
    now = live.now()
    shared = public_update(table, now, [], live.info, None)
    update = seat_update(table, now, shared, seat.event_log.since(join.after), seat, join.id)
    return replace(update, by_key=not is_bot and token_hash != seat.token_hash)


def _adopt(live: LiveTable, seat: SeatState, caller: Caller) -> None:
    """Give a seat that has only a name to the player who holds it, if they have none there."""
    table = live.table
    is_free = not seat.owner and table.status != "over" and table.roster.has(seat)
    if is_free and caller.player and not table.roster.by_player(caller.ids):
        live.record(SeatAdopted(caller.player), seat)


def _claim_seat(live: LiveTable, seat: SeatState, connection_id: str) -> None:
    """A player's devices share a seat. At any other, the newest connection displaces the rest."""
    is_shared = seat.owner and seat.connection_id
    if not is_shared and connection_id not in seat.applied_requests:
        live.record(SeatClaimed(), seat, connection_id)
    elif not seat.owner and connection_id != seat.connection_id:
        raise Displaced(DISPLACED)
    elif (seat.bot and seat.owner) or not live.table.roster.player(seat).online:
        live.record(Online(), seat)


def _seat_newcomer(live: LiveTable, join: Join, taken: SeatTaken) -> None:
    table, roster = live.table, live.table.roster
    if any(join.id in seat.applied_requests for seat in roster.seats):
        raise Displaced(NEW_TOKEN)
    name = taken.player.name if taken.player else clean_name(join.name)
    if namesake := _retakable(table, name):
        if not roster.player(namesake).online:
            live.record(SeatClaimed(taken.token_hash), namesake, join.id)
            return
        if namesake not in live.connections and not namesake.bot:
            raise Unavailable("That seat is being kept for its player for a moment.")
    if taken.player:
        name = free_name(name, [roster.name(seat) for seat in roster.present()])
    live.record(replace(taken, name=check_newcomer(table, name)), None, join.id)


def _retakable(table: Table, name: str) -> SeatState | None:
    """The seat that a name alone can retake while it is offline. A player's never is."""
    if table.options.rejoin != "name" or table.status == "over":
        return None
    namesake = table.roster.namesake(name)
    return None if namesake and namesake.owner else namesake


def _detach(live: LiveTable, seat: SeatState, detach: requests.Detach) -> None:
    was_attached = live.detach(seat, detach.hold)
    is_last = was_attached and seat not in live.connections and not seat.bot
    is_current = is_last if seat.owner else detach.hold == seat.connection_id
    if is_current and live.table.roster.player(seat).online:
        live.record(Offline(silent_s=detach.silent_s), seat)
