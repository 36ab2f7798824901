"""A room as its members and its screens get it, with everyone under the name that they have now."""

from collections.abc import Mapping

from msgspec.structs import astuple

from gamenight.core.model import Profile
from gamenight.core.profiles import renamed_in
from gamenight.protocol import room as messages

from ..entities.context import EntityContext
from .state import Pick, RoomState, RoundTable


def room_info(room: RoomState, context: EntityContext) -> messages.RoomInfo:
    table_of = {player: t.code for t in room.tables for player in t.players if player}
    who = context.profiles([*room.members, *room.scores, *room.banned, *table_of])
    pick, tournament = room.pick or Pick(""), room.current_tournament()
    members = [
        messages.RoomMember(
            *_shown(player, who),
            member.online,
            member.sitting_out,
            player in room.muted,
            table_of.get(player),
            room.votes.get(player),
        )
        for player, member in room.members.items()
    ]
    return messages.RoomInfo(
        id=context.code,
        code=room.code,
        host=room.host,
        members=members,
        tables=[_table(table, who) for table in room.tables],
        scores=_scores(room, who),
        playing=room.is_playing,
        game=pick.game or None,
        options=pick.options,
        split=pick.split,
        bots=pick.bots,
        friendly=pick.friendly,
        games_played=room.scored_rounds,
        next_up=room.next_up(),
        ballot=room.ballot,
        podium=room.podium,
        locked=room.locked,
        banned=[messages.Banned(player, who[player].name) for player in room.banned],
        club=context.store.clubs.name(room.scope) or None,
        tournament=tournament.number if tournament else None,
        tournaments=room.tournament_summaries(),
    )


def _table(table: RoundTable, who: Mapping[str, Profile]) -> messages.RoomTable:
    seats = [
        messages.RoomSeat(
            player,
            who[player].name if player else name,
            table.places[seat] if table.places else None,
        )
        for seat, (player, name) in enumerate(zip(table.players, table.names, strict=True))
    ]
    new_names = {old: seat.name for old, seat in zip(table.names, seats, strict=True)}
    result = table.result and renamed_in(table.result, new_names)
    return messages.RoomTable(table.code, table.game, seats, table.is_over, result)


def _scores(room: RoomState, who: Mapping[str, Profile]) -> list[messages.Score]:
    """Best first: by points, and then by games won."""
    ranked = sorted(room.scores.items(), key=lambda row: (-row[1].points, -row[1].won))
    places: dict[tuple[int, int], int] = {}
    return [
        messages.Score(
            *_shown(player, who),
            places.setdefault((tally.points, tally.won), number),
            *astuple(tally),
        )
        for number, (player, tally) in enumerate(ranked, 1)
    ]


def _shown(player: str, who: Mapping[str, Profile]) -> tuple[str, str, str, str]:
    """A player under the id that the room knows, which after a merge may be their old one."""
    return player, who[player].name, who[player].colour, who[player].emoji
