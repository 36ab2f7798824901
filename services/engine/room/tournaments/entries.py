"""The entries that tournaments add to their room's journal."""

from gamenight.core.model import Result
from gamenight.protocol.tournament_info import MatchOutcome

from ...tournament.tournament import Settings, Tournament
from ..state import RoomEntry, RoomState

MAX_KEPT = 20  # finished tournaments, in one room


class Created(RoomEntry, tag="tournament_created", frozen=True):
    tournament: int
    organiser: str
    settings: Settings
    request: str

    def apply(self, room: RoomState, at: float) -> None:
        finished = [number for number, each in room.tournaments.items() if not each.is_unfinished]
        for number in finished[:-MAX_KEPT]:
            del room.tournaments[number]
        made = Tournament(self.tournament, self.organiser, self.settings, self.request)
        room.tournaments[self.tournament] = made
        if self.settings.together:
            made.room_round, room.ballot, room.votes = room.round, None, {}
            if room.podium:
                room.reset_score()


class Entered(RoomEntry, tag="tournament_entered", frozen=True):
    tournament: int
    player: str | None = None
    bot: str | None = None
    name: str = ""  # a bot's

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].enter(self.player, self.bot, self.name)


class Withdrew(RoomEntry, tag="tournament_withdrew", frozen=True):
    tournament: int
    entrant: int

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].withdraw(self.entrant, at)


class Started(RoomEntry, tag="tournament_started", frozen=True):
    tournament: int
    seeds: list[int]

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].start(self.seeds, at)


class MatchesBegun(RoomEntry, tag="tournament_begun", frozen=True):
    tournament: int
    tables: dict[int, str]  # by match

    def apply(self, room: RoomState, at: float) -> None:
        tournament = room.tournaments[self.tournament]
        tournament.begin(self.tables, at)
        tournament.room_round = room.round


class Postponed(RoomEntry, tag="tournament_postponed", frozen=True):
    tournament: int
    problem: str

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].postpone(self.problem, at)


class TimeUp(RoomEntry, tag="tournament_time_up", frozen=True):
    tournament: int
    matches: list[int]

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].close(self.matches)


class OrdersSent(RoomEntry, tag="tournament_orders_sent", frozen=True):
    tournament: int

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].orders = []


class Played(RoomEntry, tag="tournament_played", frozen=True):
    tournament: int
    table: str
    result: Result
    no_shows: list[int] = []

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].record(self.table, self.result, self.no_shows, at)


class Corrected(RoomEntry, tag="tournament_corrected", frozen=True):
    tournament: int
    match: int
    outcome: MatchOutcome | None  # None to have it played again

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].correct(self.match, self.outcome, at)


class DeadlineSet(RoomEntry, tag="tournament_deadline", frozen=True):
    tournament: int
    minutes: int

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].set_deadline(self.minutes, at)


class Cancelled(RoomEntry, tag="tournament_cancelled", frozen=True):
    tournament: int

    def apply(self, room: RoomState, at: float) -> None:
        room.tournaments[self.tournament].cancel()
