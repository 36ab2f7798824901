"""Opening a room, and coming into it, going from it and being kept out of it."""

from msgspec.structs import astuple

from gamenight.access.caller import Caller
from gamenight.core.codes import derive_code, new_id
from gamenight.errors import Conflict, Forbidden, Invalid, NotFound
from gamenight.protocol import addresses
from gamenight.protocol import room as requests
from gamenight.protocol.base import Done
from gamenight.protocol.commands import Kick, Unseat
from gamenight.protocol.players import PlayersChanged
from gamenight.protocol.room import MAX_MEMBERS

from ...store.rooms import IndexedRoom
from ..entities.context import EntityContext
from .dispatch import handles, name_of, player_of
from .state import Member, RoomEntry, RoomState, Tally

AWAY_S = 15.0  # with no connection, before a member counts as gone: enough for a reload
POLLER_AWAY_S = 300.0
OPENING_S = 3600.0  # that a club's room must have been empty for, to be announced again
NEW_EVENING_S = 6 * 3600.0  # and for its score to start again. It is replayed.

REPLACED = "That room's code has been replaced. Ask its host for the new one."
BANNED = "You are banned from that room."


class CodeSet(RoomEntry, tag="code", frozen=True):
    code: str

    def apply(self, room: RoomState, at: float) -> None:
        room.code = self.code


class ClubSet(RoomEntry, tag="club", frozen=True):
    scope: str

    def apply(self, room: RoomState, at: float) -> None:
        room.scope = self.scope


class Arrived(RoomEntry, tag="arrived", frozen=True):
    player: str
    polls: bool = False

    def apply(self, room: RoomState, at: float) -> None:
        if is_new_evening(room, at):
            room.reset_score()
            room.opener, room.locked, room.tables = None, False, []
            room.ballot, room.votes = None, {}
            for member in room.members.values():
                member.sitting_out = False
        if self.player not in room.members:
            room.members[self.player] = Member()
            room.turn_order.append(self.player)
        member = room.members[self.player]
        member.online, member.polls = True, self.polls
        member.seen_at = room.visited_at = at
        room.opener = room.opener or self.player
        room.choose_host()


class WentAway(RoomEntry, tag="away", frozen=True):
    players: list[str]

    def apply(self, room: RoomState, at: float) -> None:
        for player in self.players:
            room.members[player].online = False
            room.members[player].seen_at = room.visited_at = at
        room.choose_host()


class Removed(RoomEntry, tag="removed", frozen=True):
    """Someone is a member no more. Their score stays, and so does a mute."""

    player: str

    def apply(self, room: RoomState, at: float) -> None:
        if room.members.pop(self.player).online:
            room.visited_at = at
        room.turn_order.remove(self.player)
        room.votes.pop(self.player, None)
        room.choose_host()


class Forgotten(RoomEntry, tag="forgotten", frozen=True):
    player: str

    def apply(self, room: RoomState, at: float) -> None:
        room.chat = [line for line in room.chat if line.player != self.player]
        for notes in room.carried.values():
            notes.pop(self.player, None)


class Merged(RoomEntry, tag="merged", frozen=True):
    """The player `old` has become part of the player `new`."""

    old: str
    new: str

    def apply(self, room: RoomState, at: float) -> None:
        def renamed(players: list[str]) -> list[str]:
            return list(dict.fromkeys(self.new if p == self.old else p for p in players))

        if member := room.members.pop(self.old, None):
            room.members.setdefault(self.new, member)
        room.turn_order, room.muted = renamed(room.turn_order), renamed(room.muted)
        room.banned = renamed(room.banned)
        room.votes.pop(self.old, None)
        if old := room.scores.pop(self.old, None):
            new = room.scores.get(self.new, Tally())
            room.scores[self.new] = Tally(*map(sum, zip(astuple(old), astuple(new), strict=True)))
        for table in room.tables:
            table.players = [self.new if p == self.old else p for p in table.players]
        room.opener = self.new if room.opener == self.old else room.opener
        room.host = self.new if room.host == self.old else room.host
        room.choose_host()


def is_new_evening(room: RoomState, at: float) -> bool:
    is_quiet = not (room.online() or room.is_playing)
    return bool(room.scope) and is_quiet and at >= room.visited_at + NEW_EVENING_S


@handles(requests.OpenRoom)
def _open(
    room: RoomState, request: requests.OpenRoom, caller: Caller, context: EntityContext
) -> None:
    store, scope = context.store, ""
    if request.of_club:
        if not (scope := store.clubs.scope(context.keys, request.club, caller)):
            raise Invalid("Which club? Enter it first, or send its code as Gamenight-Club: CODE.")
        if context.code != store.rooms.of_club(context.keys, scope):
            raise NotFound("That is not the club's room.")
    elif context.code != requests.new_room_id(request.id, request.device):
        raise Invalid("A new room's id derives from the request's id and the device's key.")
    if not (context.is_new or (scope and scope == room.scope)):
        raise Conflict("That room's id is taken.")
    if context.is_new:
        if scope:
            context.record(ClubSet(scope))
        set_new_code(room, context)
    _join(room, requests.JoinRoom(room.code, request.polls), caller, context)


@handles(requests.JoinRoom)
def _join(
    room: RoomState, request: requests.JoinRoom, caller: Caller, context: EntityContext
) -> None:
    player = player_of(caller)
    check_not_banned(room, caller, context)
    if player not in room.members:
        if not context.store.clubs.role(room.scope, player):
            if request.invitation != room.code:
                raise NotFound(REPLACED)
            if room.locked and player != room.opener:
                raise Forbidden("That room is locked. Ask its host to unlock it.")
        if len(room.members) >= MAX_MEMBERS:
            remove(room, _longest_gone(room), context)
    arrive(room, player, request.polls, context)


@handles(requests.LeaveRoom)
def _leave(
    room: RoomState, request: requests.LeaveRoom, caller: Caller, context: EntityContext
) -> Done:
    remove(room, player_of(caller), context, Unseat)
    return Done()


@handles(requests.DropMember)
def _drop(
    room: RoomState, request: requests.DropMember, caller: Caller, context: EntityContext
) -> Done:
    if request.player in room.members:
        remove(room, request.player, context)
    if request.with_chat:
        context.record(Forgotten(request.player))
        context.must_compact = True  # so that their lines leave the journal too
    return Done()


@handles(requests.RecheckMember)
def _recheck(
    room: RoomState, request: requests.RecheckMember, caller: Caller, context: EntityContext
) -> Done:
    context.recheck(request.player)
    return Done()


def check_not_banned(room: RoomState, caller: Caller, context: EntityContext) -> None:
    if any(id in room.banned for id in caller.ids):
        raise Forbidden(BANNED)
    if caller.player and context.store.clubs.is_banned(room.scope, caller.player.id):
        raise Forbidden("You are banned from that room's club.")


def check_may_look(room: RoomState, code: str, caller: Caller, context: EntityContext) -> None:
    """Anyone who has today's code may look, as a shared screen does; and so may members."""
    check_not_banned(room, caller, context)
    player = caller.player.id if caller.player else ""
    if not (
        code == room.code or player in room.members or context.store.clubs.role(room.scope, player)
    ):
        raise NotFound(REPLACED)


def recognise(room: RoomState, caller: Caller, context: EntityContext) -> None:
    """Catch up with what has happened to the caller elsewhere: a merge, or a ban from the club."""
    if caller.player is None:
        return
    player = caller.player.id
    for old in caller.ids[1:]:
        if any(old in each for each in (room.members, room.scores, room.muted, room.banned)):
            context.record(Merged(old, player))
            context.recheck(old)
    if player in room.members:
        context.hear_from(player)
        if player in room.banned or context.store.clubs.is_banned(room.scope, player):
            remove(room, player, context)
        elif room.members[player].polls and not room.members[player].online:
            arrive(room, player, True, context)


def arrive(room: RoomState, player: str, polls: bool, context: EntityContext) -> None:
    context.hear_from(player)
    member, store = room.members.get(player), context.store
    if member and member.online and member.polls == polls:
        return
    is_opening = not room.online() and context.now >= room.visited_at + OPENING_S
    context.record(Arrived(player, polls))
    context.write(store.rooms.visit, context.code, player, context.now)
    tell_players([player], context)
    if room.scope and is_opening:
        name, path = name_of(player, context), f"/?join={room.code}"
        context.write(
            store.notifications.room_opened, room.scope, name, [player], path, context.now
        )


def notice_absences(room: RoomState, context: EntityContext) -> None:
    gone = []
    for player, absent_s in context.absences(room.online()).items():
        if not room.members[player].polls:
            gone += [player] if absent_s >= AWAY_S else []
        elif room.playing_at(player):  # it is their table that they ask
            context.hear_from(player)
        elif absent_s >= POLLER_AWAY_S:
            gone.append(player)
    if gone:
        context.record(WentAway(gone))


def remove(
    room: RoomState, player: str, context: EntityContext, how: type[Kick | Unseat] = Kick
) -> None:
    """End someone's membership, and take them from their table."""
    context.record(Removed(player))
    context.write(context.store.rooms.remove_member, context.code, player)
    context.forget(player)
    tell_players([player], context)
    if table := room.playing_at(player):
        context.order(table.code, how(table.name_of(player)))


def set_new_code(room: RoomState, context: EntityContext) -> None:
    store, code = context.store, derive_code(new_id().encode())
    while store.rooms.find(code) or store.tables.game_of(code):
        code = derive_code(new_id().encode())
    context.record(CodeSet(code))
    update_index(room, context)


def update_index(room: RoomState, context: EntityContext) -> None:
    indexed = IndexedRoom(context.code, room.code, room.scope, room.host)
    context.write(context.store.rooms.save, indexed, context.now)
    tell_players(list(room.members), context)


def tell_players(players: list[str], context: EntityContext) -> None:
    """Have their devices fetch their home screens again."""
    if players:
        context.publish(addresses.PLAYERS, PlayersChanged(players))


def _longest_gone(room: RoomState) -> str:
    """The member who gives way to a newcomer in a full room. Raises `Conflict` if none does."""
    gone = [
        player
        for player, member in room.members.items()
        if not (member.online or player == room.opener or room.playing_at(player))
    ]
    if not gone:
        raise Conflict(f"That room is full: it holds {MAX_MEMBERS} people.")
    return min(gone, key=lambda player: room.members[player].seen_at)
