"""Who may enter a tournament, who may run it, and what its entrants are called today."""

from functools import lru_cache

from msgspec.structs import replace

from gamenight.core.model import Profile
from gamenight.core.profiles import unique_names
from gamenight.protocol.tournament_info import Entrant, TournamentInfo

from ...entities.context import EntityContext
from ...tournament.tournament import Tournament
from ..state import RoomState


def belongs(room: RoomState, player: str, context: EntityContext) -> bool:
    """Whether a player is in the room or its club, and is banned from neither."""
    clubs = context.store.clubs
    if clubs.role(room.scope, player):
        return True
    return player in room.members and not clubs.is_banned(room.scope, player)


def may_play(room: RoomState, tournament: Tournament, player: str, context: EntityContext) -> bool:
    is_here = player in room.members or not tournament.settings.together
    return is_here and belongs(room, player, context)


def departed(room: RoomState, tournament: Tournament, context: EntityContext) -> list[Entrant]:
    """The entrants who may play no more, and the later of two who have merged."""
    people = [each for each in tournament.remaining() if each.player]
    who = context.store.players.profiles([each.player for each in people if each.player])
    gone, seen = [], set[str]()
    for entrant in people:
        profile = who.get(entrant.player or "")
        ids = {profile.id, entrant.player or ""} if profile else set()
        if ids & seen or not any(may_play(room, tournament, id, context) for id in ids):
            gone.append(entrant)
        seen |= ids
    return gone


def organisers(room: RoomState, tournament: Tournament, context: EntityContext) -> list[str]:
    """Those who may run a tournament, its maker first.

    In a club, the host is whoever came first tonight, so has no say in one that lasts for weeks.
    """
    maker = context.profiles([tournament.organiser])[tournament.organiser].id
    ids = [maker] if belongs(room, maker, context) else []
    if room.host and (tournament.settings.together or not (ids or room.scope)):
        ids.append(room.host)
    roles = context.store.clubs.roles(room.scope) if room.scope else {}
    return list(dict.fromkeys([*ids, *(id for id, role in roles.items() if role == "admin")]))


def tournament_info(
    room: RoomState, tournament: Tournament, context: EntityContext
) -> TournamentInfo:
    """A tournament with everyone under today's name. Of two with one name, the later is "Ann 2"."""
    who = context.profiles(each.player for each in tournament.entrants.values() if each.player)
    entrants = sorted(tournament.entrants.values(), key=lambda each: each.number)
    entrants = [_as_now(each, who[each.player]) if each.player else each for each in entrants]
    names = _unique_names(tuple(each.name for each in entrants))
    shown = {e.number: replace(e, name=name) for e, name in zip(entrants, names, strict=True)}
    return replace(
        tournament.info(),
        entrants=[shown[number] for number in tournament.entrants],
        organisers=organisers(room, tournament, context),
    )


def _as_now(entrant: Entrant, who: Profile) -> Entrant:
    return replace(entrant, name=who.name, player=who.id, colour=who.colour, emoji=who.emoji)


# It compares every pair, and all who follow a tournament ask after each of its results.
_unique_names = lru_cache(maxsize=64)(unique_names)
