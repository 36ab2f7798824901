"""A tournament as servers send it and clients get it."""

from typing import Any, Literal

from msgspec import Struct

from .base import Message

Format = Literal["league", "knockout", "series"]
TournamentStatus = Literal["open", "playing", "over", "cancelled"]


class Entrant(Struct, frozen=True):
    """A player or a house bot in a tournament. Its number never changes."""

    number: int
    name: str
    player: str | None = None  # a person's id
    bot: str | None = None  # a house bot's strategy
    withdrawn: bool = False
    colour: str = ""
    emoji: str = ""


class MatchOutcome(Struct, frozen=True):
    """How a match was decided. With no winners it is a draw or, as a forfeit, a loss for all."""

    winners: list[int]  # entrants' numbers
    scores: list[int]  # in the order of the match's entrants, or none
    reason: str
    forfeit: bool = False  # it was not decided by play
    corrected: bool = False  # the organiser gave this result


class Fixture(Struct):
    """One match in a tournament's schedule. Times are in seconds since 1970."""

    number: int
    round: int
    entrants: list[int | None]  # in a knockout, None is a bye or a winner who is not known yet
    outcome: MatchOutcome | None = None
    table: str | None = None  # the code of its latest table
    is_live: bool = False  # it is being played there
    draws: int = 0  # drawn games of a knockout, which were played again
    starts_at: float | None = None  # during the break before it
    deadline: float | None = None

    @property
    def sides(self) -> list[int]:
        """The entrants that are known."""
        return [number for number in self.entrants if number is not None]


class Placing(Struct):
    """An entrant's row in a tournament's standings. Those who are tied share a place."""

    entrant: int
    place: int = 1
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    points: int = 0  # in a series, the running total
    difference: int = 0  # between their scores and their opponents', in a league


class TournamentSummary(Struct, frozen=True):
    """A tournament as its room lists it."""

    number: int  # in its room, from 1
    name: str
    game: str
    format: Format
    together: bool  # it is played now, in the room; else each game is in its players' own time
    status: TournamentStatus
    round: int  # the first that is unfinished, or else the last; 0 before the start
    rounds: int
    revision: int  # it grows whenever the tournament changes

    @property
    def is_unfinished(self) -> bool:
        return self.status in ("open", "playing")


class TournamentInfo(TournamentSummary, Message, tag="tournament_info", frozen=True):
    """All of a tournament: its entrants, its matches and its standings."""

    organisers: list[str]  # the players who may run it, its maker first
    options: dict[str, Any]  # of its tables
    round_minutes: int  # 0 if rounds have no deadline
    min_entrants: int
    max_entrants: int
    entrants: list[Entrant]  # once it has started, in the order of their seeds
    matches: list[Fixture]
    standings: list[Placing]  # best first
    winners: list[int]  # once it is over
    problem: str  # why its next tables could not be made, if they could not

    def names(self) -> dict[int, str]:
        """Each entrant's name, by number."""
        return {each.number: each.name for each in self.entrants}

    def entrant_of(self, player: str | None) -> Entrant | None:
        """The entrant who is this player, if they have entered."""
        return next((each for each in self.entrants if player and each.player == player), None)

    def table_of(self, player: str | None) -> str | None:
        """The code of the table at which a player has a match to play now."""
        if (entrant := self.entrant_of(player)) is None or entrant.withdrawn:
            return None
        mine = (m.table for m in self.matches if m.is_live and entrant.number in m.entrants)
        return next(mine, None)


def round_name(tournament: TournamentSummary, number: int) -> str:
    """What players call a round: "Round 2", "Semi-finals" or "Game 3"."""
    last = ["Final", "Semi-finals", "Quarter-finals"] if tournament.format == "knockout" else []
    if (left := tournament.rounds - number) < len(last):
        return last[left]
    return f"{'Game' if tournament.format == 'series' else 'Round'} {number}"
