"""What a room's host can do about its people and its door, and how a room becomes a club."""

from contextlib import suppress
from functools import partial

from gamenight.access.caller import Caller
from gamenight.core.sanitize import clean_name
from gamenight.errors import Conflict, Forbidden, LimitExceeded, NotFound
from gamenight.protocol import commands
from gamenight.protocol import room as requests

from ..entities.context import EntityContext
from .dispatch import handles, name_of, player_of
from .membership import ClubSet, remove, set_new_code, update_index
from .state import RoomEntry, RoomState

MAX_LISTED = 1000  # who are banned, and who are muted


class HandedOver(RoomEntry, tag="handed_over", frozen=True):
    player: str
    for_good: bool  # by the opener, and not by someone who stands in for them

    def apply(self, room: RoomState, at: float) -> None:
        room.host = self.player
        room.opener = self.player if self.for_good else room.opener


class Muted(RoomEntry, tag="muted", frozen=True):
    player: str
    muted: bool

    def apply(self, room: RoomState, at: float) -> None:
        room.muted = _listed(room.muted, self.player, self.muted)


class Banned(RoomEntry, tag="banned", frozen=True):
    player: str
    banned: bool

    def apply(self, room: RoomState, at: float) -> None:
        room.banned = _listed(room.banned, self.player, self.banned)


class Locked(RoomEntry, tag="locked", frozen=True):
    locked: bool

    def apply(self, room: RoomState, at: float) -> None:
        room.locked = self.locked


@handles(requests.HandOver)
def _hand_over(
    room: RoomState, request: requests.HandOver, caller: Caller, context: EntityContext
) -> None:
    _check_member(room, request.player)
    if not room.members[request.player].online:
        raise Conflict(f"{name_of(request.player, context)} is not here now.")
    context.record(HandedOver(request.player, for_good=room.host == room.opener))


@handles(requests.MuteMember)
def _mute(
    room: RoomState, request: requests.MuteMember, caller: Caller, context: EntityContext
) -> None:
    _check_member(room, request.player)
    _check_target(room, request.player, caller, context, is_lifted=not request.muted)
    _check_space(room.muted, request.muted, "muted")
    context.record(Muted(request.player, request.muted))
    if table := room.playing_at(request.player):
        context.order(table.code, commands.Mute(table.name_of(request.player), request.muted))


@handles(requests.RemoveFromRoom)
def _remove(
    room: RoomState, request: requests.RemoveFromRoom, caller: Caller, context: EntityContext
) -> None:
    _check_member(room, request.player)
    _check_target(room, request.player, caller, context)
    remove(room, request.player, context)


@handles(requests.Ban)
def _ban(room: RoomState, request: requests.Ban, caller: Caller, context: EntityContext) -> None:
    if request.player not in room.banned and request.player not in room.members:
        context.store.players.profile(request.player)  # one who has just left can be banned
    _check_target(room, request.player, caller, context, is_lifted=not request.banned)
    role = partial(context.store.clubs.role, room.scope)
    if role(request.player) and role(player_of(caller)) != "admin":  # the first to come is host
        raise Forbidden("Only an admin can ban a member of the club, or lift the ban.")
    _check_space(room.banned, request.banned, "banned")
    context.record(Banned(request.player, request.banned))
    if request.banned and request.player in room.members:
        remove(room, request.player, context)


@handles(requests.Lock)
def _lock(room: RoomState, request: requests.Lock, caller: Caller, context: EntityContext) -> None:
    context.record(Locked(request.locked))


@handles(requests.ReplaceCode)
def _replace_code(
    room: RoomState, request: requests.ReplaceCode, caller: Caller, context: EntityContext
) -> None:
    set_new_code(room, context)


@handles(requests.KeepRoom)
def _keep(
    room: RoomState, request: requests.KeepRoom, caller: Caller, context: EntityContext
) -> None:
    name, clubs = clean_name(request.name), context.store.clubs
    if room.scope:
        raise Conflict(f"This is already the room of the club {clubs.name(room.scope)}.")
    if clubs.has_code(context.keys, request.club_code):
        raise Conflict("That club code is taken.")
    admin = player_of(caller)
    clubs.check_space()
    clubs.check_may_join_another(admin)
    present = context.store.players.profiles(room.members).values()
    members = list(dict.fromkeys([admin, *(each.id for each in present)]))
    context.record(ClubSet(clubs.first_scope(context.keys, request.club_code)))
    context.write(_found_club, request.club_code, name, members, list(room.banned), context)
    update_index(room, context)


def _found_club(
    code: str, name: str, members: list[str], banned: list[str], context: EntityContext
) -> None:
    store = context.store
    store.database.lock_shared_rows()
    scope = store.clubs.create(context.keys, code, name, context.now)
    for player in members:
        with suppress(LimitExceeded):  # they can be in no more clubs, and stay a guest
            store.clubs.join(scope, player, context.now)
            store.players.keep(player)
    store.clubs.set_role(scope, members[0], "admin")
    for profile in store.players.profiles(banned).values():
        store.clubs.set_role(scope, profile.id, "banned")


def _check_member(room: RoomState, player: str) -> None:
    if player not in room.members:
        raise NotFound("That player is not in the room.")


def _check_target(
    room: RoomState, player: str, caller: Caller, context: EntityContext, is_lifted: bool = False
) -> None:
    """Someone who is only standing in for the host cannot turn against them."""
    role = context.store.clubs.role
    if player in caller.ids:
        raise Forbidden("You cannot do that to yourself.")
    if is_lifted:
        return
    if role(room.scope, player) == "admin":
        raise Forbidden(f"{name_of(player, context)} is an admin of the club.")
    if player == room.opener and role(room.scope, player_of(caller)) != "admin":
        raise Forbidden(f"This is {name_of(player, context)}'s room.")


def _check_space(players: list[str], is_added: bool, what: str) -> None:
    if is_added and len(players) >= MAX_LISTED:
        raise LimitExceeded(f"At most {MAX_LISTED:,} players can be {what} in one room.")


def _listed(players: list[str], player: str, is_in: bool) -> list[str]:
    return [each for each in players if each != player] + [player] * is_in
