"""Puts players in teams, keeps those playable, and carries them on to the next game."""

import msgspec
from msgspec import Struct

from . import messages as m
from .state import MIN_TEAM, State, Table, other_team


class Place(Struct, frozen=True):
    """What a player takes to their next game."""

    team: m.Team
    last_turn: int  # as in `Roster.last_turns`


def places(state: State) -> list[Place]:
    return list(map(Place, state.roster.teams, state.roster.last_turns))


def update_roster(state: State, table: Table) -> None:
    """Take note of who is online, and give each new seat a team and a place in the rotation."""
    roster = state.roster
    roster.players = list(table.players)
    for seat in range(len(roster.teams), len(roster.players)):
        place = msgspec.convert(table.carried(seat), Place | None)
        # Whoever joins a game under way goes where they are needed.
        keeps_team = place and state.phase == "waiting"
        roster.teams.append(place.team if keeps_team else roster.smaller_team())
        roster.last_turns.append(place.last_turn if place else 0)
        roster.rotation.append(seat)
        if state.version >= 3:
            roster.rotation.sort(key=roster.last_turns.__getitem__)
        table.emit(m.Joined(seat, roster.teams[seat]))
        if keeps_team:
            roster.is_carried = True
            _even_out_with_a_newcomer(state, table)
        else:
            roster.newcomers.append(seat)


def move(state: State, seat: int, table: Table, *, automatic: bool) -> None:
    """Move a player to the other team."""
    roster = state.roster
    roster.teams[seat] = other_team(roster.teams[seat])
    if not automatic and seat in roster.newcomers:
        roster.newcomers.remove(seat)
    table.emit(m.Moved(seat, roster.teams[seat], automatic))


def rebalance(state: State, to: m.Team, table: Table) -> None:
    """Give a team the opponent who has waited longest to give clues, and has no role."""
    roster = state.roster
    spare = set(roster.online(other_team(to))) - {*state.turn.holders}
    move(state, min(spare, key=roster.rotation.index), table, automatic=True)


def mend_carried_teams(state: State, table: Table) -> None:
    """Fill a team whose players of the last game have gone, if that lets this one start."""
    roster = state.roster
    team = roster.smaller_team()
    lacking = MIN_TEAM - len(roster.online(team))
    if roster.is_carried and len(roster.online(other_team(team))) >= MIN_TEAM + lacking:
        for _ in range(lacking):
            rebalance(state, team, table)


def _even_out_with_a_newcomer(state: State, table: Table) -> None:
    # A newcomer who sat down early was given a team before the sizes were known.
    roster = state.roster
    small = roster.smaller_team()
    large = roster.online(other_team(small))
    movable = [seat for seat in large if seat in roster.newcomers]
    if movable and len(large) > len(roster.online(small)) + 1:
        move(state, movable[-1], table, automatic=True)
