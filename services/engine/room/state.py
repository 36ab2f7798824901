"""A room's state, as it is stored. It names players by id only: names are looked up for display."""

from typing import Any

from msgspec import Struct

from gamenight.core.model import Result
from gamenight.protocol.tournament_info import TournamentSummary

from ..entities.entity import Entity, EntityEntry
from ..tournament.tournament import Tournament


class RoomEntry(EntityEntry, frozen=True):
    """The base of the entries in a room's journal."""


class Member(Struct):
    online: bool = False
    polls: bool = False  # has no connection, and is here for as long as they keep asking
    seen_at: float = 0.0  # when they last came or went
    sitting_out: bool = False
    last_round: int = 0  # in which they had a seat


class Pick(Struct, frozen=True):
    """What the host chose for a round."""

    game: str
    options: dict[str, Any] = {}
    split: bool = False
    bots: list[str] = []
    friendly: bool = False


class RoundTable(Struct):
    """One of the tables of the round that is on, or has just ended."""

    code: str
    game: str
    players: list[str | None]  # by seat; None for a house bot
    names: list[str]  # that the table knows them by
    is_over: bool = False
    result: Result | None = None
    places: list[int] = []

    def name_of(self, player: str) -> str:
        return self.names[self.players.index(player)]


class Tally(Struct):
    points: int = 0
    gained: int = 0  # in this round
    played: int = 0
    won: int = 0


class ChatEntry(Struct, frozen=True, array_like=True):
    number: int
    player: str
    text: str
    at: float


class RoomState(Entity):
    code: str = ""  # that admits a newcomer
    scope: str = ""  # of its club
    opener: str | None = None  # who is the host whenever they are here
    host: str | None = None
    visited_at: float = 0.0  # when someone last came or went
    members: dict[str, Member] = {}  # in order of arrival
    turn_order: list[str] = []
    muted: list[str] = []
    banned: list[str] = []
    locked: bool = False

    round: int = 0  # how many have been started, ever
    pick: Pick | None = None
    tables: list[RoundTable] = []
    carried: dict[str, dict[str, Any]] = {}  # each game's notes for its next table
    ballot: list[str] | None = None
    votes: dict[str, str] = {}  # by player, oldest first

    scores: dict[str, Tally] = {}
    scored_rounds: int = 0
    podium: bool = False

    chat: list[ChatEntry] = []
    lines_said: int = 0

    tournaments: dict[int, Tournament] = {}  # by number, oldest first

    @property
    def is_playing(self) -> bool:
        return any(not table.is_over for table in self.tables)

    def online(self) -> list[str]:
        return [player for player, member in self.members.items() if member.online]

    def table(self, code: str) -> RoundTable | None:
        return next((table for table in self.tables if table.code == code), None)

    def table_of(self, player: str) -> RoundTable | None:
        return next((table for table in self.tables if player in table.players), None)

    def playing_at(self, player: str) -> RoundTable | None:
        table = self.table_of(player)
        return None if table is None or table.is_over else table

    def next_up(self) -> list[str]:
        """Those who want a seat: whoever has gone longest without one first."""
        members = self.members
        willing = [p for p in self.turn_order if members[p].online and not members[p].sitting_out]
        return sorted(willing, key=lambda player: members[player].last_round)

    def tournaments_playing(self) -> list[Tournament]:
        return [each for each in self.tournaments.values() if each.status == "playing"]

    def tournament_summaries(self) -> list[TournamentSummary]:
        return [each.summary() for each in reversed(self.tournaments.values())]

    def current_tournament(self) -> Tournament | None:
        """The one that the room is playing together, or has played last of all its games."""
        together = [each for each in self.tournaments.values() if each.settings.together]
        is_showing_a_result = self.tables and not (self.ballot or self.podium)
        over = [e for e in together if e.status == "over" and e.room_round == self.round]
        unfinished = [each for each in together if each.is_unfinished]
        return next(iter(unfinished or (over[-1:] if is_showing_a_result else [])), None)

    def choose_host(self) -> None:
        """The opener if they are here; else the host if they are; else the longest here."""
        online = self.online()
        wanted = [self.opener, self.host, *online]
        present = [p for p in wanted if p in online] or [p for p in wanted if p in self.members]
        self.host = next(iter(present), None)

    def reset_score(self) -> None:
        self.scores, self.scored_rounds, self.podium = {}, 0, False
