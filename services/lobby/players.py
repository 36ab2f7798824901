"""The lobby's handlers for players and their devices."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from gamenight.core.codes import new_id, new_token, read_code
from gamenight.core.model import Profile
from gamenight.core.profiles import clean_emoji
from gamenight.core.sanitize import clean_name, plain_text
from gamenight.errors import Conflict
from gamenight.protocol import addresses, commands, players
from gamenight.protocol.base import Command, Done
from gamenight.protocol.players import OwnRoom, OwnSeat
from gamenight.protocol.table import AdminCommand

from ..store import Store
from ..store.player_seats import Stage
from .call import Call, handle

HOME_SEATS = 50
HOME_RESULTS = 10
PROFILE_RESULTS = 200
EXPORTED_RESULTS = 20_000
MAX_SEATS = 2000  # unfinished, that one change of a player reaches
MAX_FINISHED_SEATS = 50  # likewise, at tables where there may still be a rematch
MAX_LABEL_CHARS = 40
PRUNED_AT_ONCE = 200


@handle.register
def _create_player(request: players.CreatePlayer, call: Call) -> players.SignedIn:
    if not call.store.players.has_key(call.keys, request.new_key):
        _add_device(call, call.store.players.create(clean_name(request.name), call.now), request)
    return _signed_in(call, request.new_key)


@handle.register
def _sign_in(request: players.SignIn, call: Call) -> players.SignedIn:
    call.store.players.note_use(call.player.id, call.caller.device, call.now)
    return players.SignedIn(call.player, list(call.caller.ids), call.caller.device)


@handle.register
def _get_home(request: players.GetHome, call: Call) -> players.Home:
    store, ids = call.store, call.caller.ids
    unseen = store.tables.player_seats.at(ids, Stage.UNSEEN, HOME_RESULTS)
    displays = store.players.display([each.table for each in unseen])
    return players.Home(
        call.player,
        store.tables.player_seats.at(ids, Stage.SEATED, HOME_SEATS),
        [OwnSeat(how.table(at.table), at.seat) for at, how in zip(unseen, displays, strict=True)],
        store.clubs.of_player(call.keys, call.player.id),
        next(_rooms(store, call.player.id), None),
    )


def _rooms(store: Store, player: str) -> Iterator[OwnRoom]:
    for room in store.rooms.of_player(player):
        host = store.players.profiles([room.host]).get(room.host or "")
        yield OwnRoom(room.code, store.clubs.name(room.scope) or None, host.name if host else None)


@handle.register
def _see_result(request: players.SeeResult, call: Call) -> Done:
    call.store.tables.player_seats.see(call.caller.ids, read_code(request.code))
    call.tell_players([call.player.id])
    return Done()


@handle.register
def _update_player(request: players.UpdatePlayer, call: Call) -> Done:
    old = call.player
    name = old.name if request.name is None else clean_name(request.name)
    emoji = old.emoji if request.emoji is None else clean_emoji(request.emoji)
    call.store.players.update(
        replace(old, name=name, colour=request.colour or old.colour, emoji=emoji)
    )
    call.store.rooms.recheck(old.id, call.now)
    call.tell_players([old.id], sign_in_again=True)
    return Done()


@handle.register
def _get_profile(request: players.GetProfile, call: Call) -> players.PlayerRecord:
    scope, who = call.scope(request.club), call.store.players.profile(request.player)
    return players.PlayerRecord(
        who,
        call.store.standings.outcomes(scope, who.id, PROFILE_RESULTS, who.id in call.caller.ids),
        call.store.standings.head_to_head(scope, who.id, PROFILE_RESULTS),
    )


@handle.register
def _export_player(request: players.ExportPlayer, call: Call) -> players.Export:
    store, id = call.store, call.player.id
    clubs = store.clubs.of_player(call.keys, id)
    data = {
        "player": call.player,
        "merged_ids": call.caller.ids[1:],
        "devices": store.players.devices(id),
        "notifications": store.subscriptions.kinds_by_device(id),
        "clubs": [{"name": club.name, "admin": club.admin} for club in clubs],
        "rooms": list(_rooms(store, id)),
        "library": [{"game": at.game, "name": at.name} for at in store.catalog.places_of(id)],
        "tables": store.tables.player_seats.at(call.caller.ids, Stage.SEATED, MAX_SEATS),
        "results": store.standings.outcomes(None, id, EXPORTED_RESULTS, own=True),
        "bests": store.bests.export(id),
    }
    return players.Export(msgspec.to_builtins(data))


@handle.register
def _delete_player(request: players.DeletePlayer, call: Call) -> Done:
    for seat in _live_seats(call.store, call.caller.ids):
        _order(call, seat, commands.Kick(_name(seat)))
    delete_player(call.store, call.player.id, call.now)
    call.tell_players([call.player.id], sign_in_again=True)
    return Done()


def delete_player(store: Store, player: str, now: float) -> None:
    store.rooms.delete_player(store.players.ids(player), now)
    store.tables.player_seats.delete(store.players.ids(player))
    store.clubs.delete_player(player)
    store.catalog.delete_player(player, now)
    store.standings.delete_player(player)
    store.bests.delete(player)
    store.players.delete(player)


def prune_guests(store: Store, expired: Sequence[str], now: float) -> None:
    for player in expired:
        if store.tables.player_seats.has_any(player):
            store.players.keep(player)
        else:
            delete_player(store, player, now)


def _merge(call: Call, kept: Profile) -> None:
    """Merge the caller into another player. Seats keep the old id, which then stands for both."""
    store, gone = call.store, call.player
    mine, theirs = (
        {seat.table.code for seat in store.tables.player_seats.at(ids, Stage.SEATED, MAX_SEATS)}
        for ids in (call.caller.ids, store.players.ids(kept.id))
    )
    if shared := sorted(mine & theirs):
        raise Conflict(
            f"{gone.name} and {kept.name} are both at table {shared[0]}. "
            "They can be merged once that game is over."
        )
    store.clubs.merge_players(gone.id, kept.id)
    store.rooms.recheck(gone.id, call.now)
    store.rooms.merge_players(gone.id, kept.id)
    store.catalog.merge_players(gone.id, kept.id)
    store.standings.merge_players(gone.id, kept.id)
    store.bests.merge(gone.id, into=kept.id)
    store.players.merge(gone.id, kept.id)
    call.tell_players([gone.id, kept.id], sign_in_again=True)


# Devices


@handle.register
def _create_link_code(request: players.CreateLinkCode, call: Call) -> players.LinkCode:
    made = call.store.players.new_code(
        call.keys, call.player.id, "link", call.caller.device, call.now
    )
    return players.LinkCode(made)


@handle.register
def _create_recovery_code(request: players.CreateRecoveryCode, call: Call) -> players.LinkCode:
    return _recovery_code(call, call.player.id, call.caller.device)


@handle.register
def _issue_recovery_code(request: players.IssueRecoveryCode, call: Call) -> players.LinkCode:
    return _recovery_code(call, call.store.players.profile(request.player).id, "")


def _recovery_code(call: Call, player: str, device: str) -> players.LinkCode:
    call.store.players.keep(player)
    return players.LinkCode(
        call.store.players.new_code(call.keys, player, "recovery", device, call.now)
    )


@handle.register
def _get_code_owner(request: players.GetCodeOwner, call: Call) -> players.CodeOwner:
    return players.CodeOwner(call.store.players.code_owner(call.keys, request.link_code, call.now))


@handle.register
def _link_device(request: players.AddDevice, call: Call) -> players.SignedIn:
    keeps_its_key = request.new_key == request.device  # as an SSH key must
    if keeps_its_key or not call.store.players.has_key(call.keys, request.new_key):
        owner = call.store.players.code_owner(call.keys, request.link_code, call.now)
        if call.caller.player and call.player.id != owner.id:
            if request.merge is None:
                raise Conflict(
                    f"This device is {call.player.name}'s, and that code is {owner.name}'s. "
                    "Say whether to merge the two."
                )
            if request.merge:
                _merge(call, owner)
            elif keeps_its_key:
                call.store.players.remove_device(call.player.id, call.caller.device)
                call.tell_players([call.player.id], sign_in_again=True)
        call.store.players.use_code(call.keys, request.link_code)
        if not call.store.players.has_key(call.keys, request.new_key):
            _add_device(call, owner, request)
        call.tell_players([owner.id])
    return _signed_in(call, request.new_key)


@handle.register
def _get_devices(request: players.GetDevices, call: Call) -> players.Devices:
    stored, id = call.store.players, call.player.id
    return players.Devices(stored.devices(id), call.caller.device, stored.has_recovery_code(id))


@handle.register
def _remove_device(request: players.RemoveDevice, call: Call) -> Done:
    call.store.players.remove_device(call.player.id, plain_text(request.device_id))
    if request.device_id != call.caller.device:  # it may be in a thief's hands
        call.store.players.void_codes(call.player.id, request.device_id)
    for seat in _live_seats(call.store, call.caller.ids):
        _order(call, seat, commands.ResetToken(_name(seat), new_token()))
    call.store.rooms.recheck(call.player.id, call.now)
    call.tell_players([call.player.id], sign_in_again=True)
    return Done()


@handle.register
def _find_players(request: players.FindPlayers, call: Call) -> players.FoundPlayers:
    stored = call.store.players
    found = stored.find(plain_text(request.name), 100)
    return players.FoundPlayers(
        [players.FoundPlayer(*row, stored.devices(row[0].id)) for row in found]
    )


def _add_device(
    call: Call, who: Profile, request: players.CreatePlayer | players.AddDevice
) -> None:
    label = plain_text(request.label)[:MAX_LABEL_CHARS] or "A program"
    call.store.players.add_device(call.keys, who.id, request.new_key, label, call.now)


def _signed_in(call: Call, key: str) -> players.SignedIn:
    caller = call.store.players.identify(call.keys, call.caller, key)
    assert caller.player
    return players.SignedIn(caller.player, list(caller.ids), caller.device)


def _live_seats(store: Store, ids: Sequence[str]) -> list[OwnSeat]:
    """The seats that a player can still act in."""
    seats = store.tables.player_seats.at(ids, Stage.SEATED, MAX_SEATS)
    for stage in (Stage.UNSEEN, Stage.SEEN):
        seats += store.tables.player_seats.at(ids, stage, MAX_FINISHED_SEATS)
    return [each for each in seats if not (each.table.next or each.table.players[each.seat].left)]


def _name(seat: OwnSeat) -> str:
    return seat.table.players[seat.seat].name


def _order(call: Call, seat: OwnSeat, command: Command) -> None:
    """Have a table carry out a command of the operator's, whatever crashes after the commit."""
    id = new_id()
    call.store.outbox.add(
        id, addresses.TABLE + seat.table.code, AdminCommand(id, command), call.now
    )
