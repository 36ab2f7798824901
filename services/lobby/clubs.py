"""The lobby's handlers for clubs."""

from gamenight.core.codes import read_club_code, read_code
from gamenight.core.sanitize import clean_name, plain_text
from gamenight.errors import Conflict, Forbidden, Invalid, NotFound
from gamenight.protocol import clubs, lobby
from gamenight.protocol.base import Done, Message
from gamenight.protocol.operation import Operation

from .call import Call, handle


def require_admin(operation: Operation, request: Message, call: Call) -> None:
    if call.store.clubs.role(_scope(request, call), call.player.id) != "admin":
        raise Forbidden(f"Only an admin of the club can {operation.action}.")


@handle.register
def _create_club(request: lobby.CreateClub, call: Call) -> lobby.Club:
    name = clean_name(request.name)
    # Else whoever knew the name and the code of a club could ask to make it, and be its admin.
    is_new = not call.store.clubs.has_code(call.keys, request.club)
    scope = call.store.clubs.create(call.keys, request.club, name, call.now)
    if is_new and call.caller.player:
        _admit(call, request.club, scope, call.player.id)
        call.store.clubs.set_role(scope, call.player.id, "admin")
    return lobby.Club(name)


@handle.register
def _get_club(request: lobby.GetClub, call: Call) -> lobby.Club:
    return lobby.Club(call.store.clubs.name(call.scope(read_club_code(request.club))))


@handle.register
def _get_members(request: clubs.GetMembers, call: Call) -> clubs.ClubDetails:
    store, scope = call.store, _scope(request, call)
    roles = store.clubs.roles(scope)
    profiles = store.players.profiles(roles)
    is_admin = call.caller.player and roles.get(call.player.id) == "admin"
    return clubs.ClubDetails(
        store.clubs.name(scope),
        store.clubs.code(call.keys, scope) or read_club_code(request.club),
        [
            clubs.Member(profiles[id], role == "admin")
            for id, role in roles.items()
            if role != "banned"
        ],
        [profiles[id] for id, role in roles.items() if role == "banned" and is_admin],
        store.standings.seasons(scope),
    )


@handle.register
def _join_club(request: clubs.JoinClub, call: Call) -> Done:
    _admit(call, request.club, _scope(request, call), call.player.id)
    return Done()


@handle.register
def _leave_club(request: clubs.LeaveClub, call: Call) -> Done:
    scope = _scope(request, call)
    if call.store.clubs.role(scope, call.player.id):
        _tell_members(call, scope)
        call.store.clubs.set_role(scope, call.player.id, "gone")
    return Done()


@handle.register
def _rename_club(request: clubs.RenameClub, call: Call) -> Done:
    call.store.clubs.rename(scope := _scope(request, call), clean_name(request.name))
    _tell_members(call, scope)
    return Done()


@handle.register
def _remove_member(request: clubs.RemoveMember, call: Call) -> Done:
    scope, player = _scope(request, call), call.store.players.profile(request.player).id
    if player == call.player.id:
        raise Conflict("You cannot remove yourself. Leave the club instead.")
    _tell_members(call, scope)
    call.store.clubs.set_role(scope, player, "banned" if request.ban else "gone")
    call.store.rooms.drop_member(call.store.rooms.of_club(call.keys, scope), player, call.now)
    return Done()


@handle.register
def _set_admin(request: clubs.SetAdmin, call: Call) -> Done:
    scope = _scope(request, call)
    player = _member(call, scope, request.player)
    call.store.clubs.set_role(scope, player, "admin" if request.admin else "member")
    _tell_members(call, scope)
    return Done()


@handle.register
def _appoint_admin(request: clubs.AppointAdmin, call: Call) -> Done:
    scope, player = _scope(request, call), call.store.players.profile(request.player).id
    _admit(call, request.club, scope, player)
    call.store.clubs.set_role(scope, player, "admin")
    return Done()


@handle.register
def _replace_invitation(request: clubs.ReplaceInvitation, call: Call) -> clubs.Invitation:
    _tell_members(call, scope := _scope(request, call))
    return clubs.Invitation(call.store.clubs.replace_code(call.keys, scope))


@handle.register
def _strike_result(request: clubs.StrikeResult, call: Call) -> Done:
    call.store.results.strike(_scope(request, call), read_code(request.code))
    return Done()


@handle.register
def _start_season(request: clubs.StartSeason, call: Call) -> Done:
    call.store.standings.start_season(_scope(request, call), call.now)
    return Done()


@handle.register
def _give_standings(request: clubs.GiveStandings, call: Call) -> Done:
    scope = _scope(request, call)
    call.store.standings.give(scope, plain_text(request.name), _member(call, scope, request.player))
    return Done()


@handle.register
def _award_standings(request: clubs.AwardStandings, call: Call) -> Done:
    player = call.store.players.profile(request.player).id
    call.store.standings.give(call.scope(request.club), plain_text(request.name), player)
    call.store.players.keep(player)
    return Done()


def _scope(request: Message, call: Call) -> str:
    if scope := call.scope(getattr(request, "club", "")):
        return scope
    raise Invalid("Which club? Enter it first, or send its code as Gamenight-Club: CODE.")


def _member(call: Call, scope: str, player: str) -> str:
    who = call.store.players.profile(player)
    if not call.store.clubs.role(scope, who.id):
        raise NotFound(f"{who.name} is not a member of the club.")
    return who.id


def _admit(call: Call, code: str, scope: str, player: str) -> None:
    call.store.clubs.join(scope, player, call.now)
    call.store.clubs.remember_code(call.keys, code)
    call.store.players.keep(player)
    _tell_members(call, scope)


def _tell_members(call: Call, scope: str) -> None:
    call.tell_players(call.store.clubs.members(scope))
