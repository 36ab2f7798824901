"""A tournament's state, and the rules by which it goes from round to round.

It is part of its room's stored state, so fields are only ever added, with defaults. The room's
journal replays through it, so each change brings its own time. docs/tournaments.md has the rules.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from gamenight.core.model import Result
from gamenight.protocol.tournament_info import (
    Entrant,
    Fixture,
    Format,
    MatchOutcome,
    TournamentInfo,
    TournamentStatus,
    TournamentSummary,
)

from . import schedule
from .standings import standings

KNOCKOUT_GAMES = 3  # after so many draws, the better seed goes through
RETRY_S = 300  # after a table could not be made


class Settings(Struct, frozen=True):
    """What is fixed when a tournament is made."""

    name: str
    game: str
    format: Format
    options: dict[str, Any]
    games: int  # of a series; in a league, between each pair
    together: bool
    round_minutes: int
    break_s: int
    min_entrants: int
    max_entrants: int
    friendly: bool = False


class Order(Struct, frozen=True):
    """What a table is yet to be told: to end for a reason, or to remove a seat."""

    table: str
    reason: str = ""
    seat: int | None = None


class Tournament(Struct):
    number: int
    organiser: str
    settings: Settings
    request: str = ""  # the id of the one that made it
    status: TournamentStatus = "open"
    entrants: dict[int, Entrant] = {}  # once it has started, in the order of their seeds
    entries: int = 0  # that there have ever been
    matches: list[Fixture] = []
    seats: dict[str, list[int]] = {}  # the entrants at each table whose result is awaited
    orders: list[Order] = []
    problem: str = ""  # why tables could not be made
    revision: int = 0
    announced: int = 0  # the last round whose first tables have been made
    advanced_at: float = 0.0  # when it began, or a match was last decided
    room_round: int = 0  # the room's own count of games, when it last had the room

    @property
    def is_unfinished(self) -> bool:
        return self.status in ("open", "playing")

    @property
    def rounds(self) -> int:
        return self.matches[-1].round if self.matches else 0

    @property
    def round(self) -> int:
        """The first round that is unfinished, or else the last."""
        return next((match.round for match in self.matches if not match.outcome), self.rounds)

    def next_due(self, can_begin: bool = True) -> float | None:
        """When a match is next overdue, or ready if any can begin."""
        times = [match.deadline for match in self.matches]
        times += [match.starts_at for match in self.matches if can_begin]
        return min((time for time in times if time is not None), default=None)

    def ready(self, now: float) -> list[Fixture]:
        """The matches that need a table."""
        return [m for m in self.matches if m.starts_at is not None and m.starts_at <= now]

    def overdue(self, now: float) -> list[Fixture]:
        """The matches whose tables must be told that time is up."""
        return [m for m in self.matches if m.deadline is not None and m.deadline <= now]

    def seating(self, match: Fixture) -> list[int]:
        """A match's entrants by seat. They take turns to begin, in a series and after a draw."""
        sides = match.sides
        first = (match.round - 1 if self.settings.format == "series" else match.draws) % len(sides)
        return sides[first:] + sides[:first]

    def remaining(self) -> list[Entrant]:
        return [each for each in self.entrants.values() if not each.withdrawn]

    def summary(self) -> TournamentSummary:
        settings = self.settings
        fixed = self.number, settings.name, settings.game, settings.format, settings.together
        return TournamentSummary(*fixed, self.status, self.round, self.rounds, self.revision)

    def info(self) -> TournamentInfo:
        settings, entrants = self.settings, list(self.entrants.values())
        rows = standings(settings.format, entrants, self.matches)
        if self.status != "over":
            winners = []
        elif settings.format == "knockout":
            winners = _winners(self.matches[-1])
        else:
            first = [row for row in rows if row.place == 1 and (row.won or row.drawn or row.points)]
            winners = [row.entrant for row in first if not self.entrants[row.entrant].withdrawn]
        return TournamentInfo(  # type: ignore[call-arg]
            *astuple(self.summary()),
            *([self.organiser], settings.options, settings.round_minutes),
            *(settings.min_entrants, settings.max_entrants),
            *(entrants, [replace(match) for match in self.matches], rows, winners, self.problem),
        )

    # Changes. The callers have checked that each is allowed.

    def enter(self, player: str | None = None, bot: str | None = None, name: str = "") -> None:
        """Add a player, whose name is looked up for display, or a house bot."""
        self.entries += 1
        self.entrants[self.entries] = Entrant(self.entries, name, player, bot)
        self.revision += 1

    def start(self, seeds: Sequence[int], now: float) -> None:
        """Lay out the matches for the entrants in this order, and make the first round ready."""
        self.entrants = {number: self.entrants[number] for number in seeds}
        games = self.settings.games
        match self.settings.format:
            case "league":
                rounds = schedule.league(seeds, games)
            case "knockout":
                rounds = schedule.knockout(seeds)
            case "series":
                rounds = schedule.series(games)
        pairings = [(round, each) for round, its in enumerate(rounds, 1) for each in its]
        self.matches = [Fixture(number, *each) for number, each in enumerate(pairings, 1)]
        self._advance(now)

    def withdraw(self, number: int, now: float) -> None:
        """Take an entrant out. Their results stand, and their opponents win the rest."""
        if self.status == "open":
            del self.entrants[number]
            self.revision += 1
            return
        self.entrants[number] = replace(self.entrants[number], withdrawn=True)
        for match in self._live():
            if number not in match.entrants:
                continue
            assert match.table
            if self.settings.format == "series" and self._can_be_played(match):
                self.orders.append(Order(match.table, seat=self.seats[match.table].index(number)))
            else:
                self._decide(match, self._walkover(match))
        self._advance(now)

    def begin(self, tables: Mapping[int, str], now: float) -> None:
        """Note the tables that have been made, by the numbers of their matches."""
        for number, code in tables.items():
            match = self.matches[number - 1]
            self.seats[code] = self.seating(match)
            match.table, match.is_live, match.starts_at = code, True, None
            self.announced = max(self.announced, match.round)
            if minutes := self.settings.round_minutes:
                match.deadline = now + 60 * minutes
        self.problem = ""
        self.revision += 1

    def postpone(self, problem: str, now: float) -> None:
        """Try again later to make the tables that are ready."""
        for match in self.ready(now):
            match.starts_at = now + RETRY_S
        self.problem = problem
        self.revision += 1

    def close(self, overdue: Sequence[int]) -> None:
        """Have these matches' tables end. They give the result, as a move may be on its way."""
        for number in overdue:
            match = self.matches[number - 1]
            assert match.table
            self.orders.append(Order(match.table, "the round's time was up"))
            match.deadline = None
        self.revision += 1

    def record(self, table: str, result: Result, no_shows: Collection[int], now: float) -> None:
        """Take a live table's result. `no_shows` are the seats of those who did not play."""
        match = next(match for match in self._live() if match.table == table)
        seats = self.seats.pop(table)
        match.is_live, match.deadline = False, None
        winners = sorted({seats[seat] for seat in result.winners if seat < len(seats)})
        by_entrant = dict(zip(seats, result.scores, strict=False))
        scores = [by_entrant.get(number, 0) for number in match.sides] if result.scores else []
        if result.forfeit and not winners:
            came = [number for seat, number in enumerate(seats) if seat not in no_shows]
            match.outcome = self._unfinished(match, came, result.reason)
        elif 0 < len(winners) < len(seats):
            match.outcome = MatchOutcome(winners, scores, result.reason, result.forfeit)
        elif self.settings.format != "knockout":
            match.outcome = MatchOutcome([], scores, result.reason)
        elif match.draws + 1 < KNOCKOUT_GAMES:
            match.draws += 1
        else:
            match.outcome = self._by_seed(match, f"{KNOCKOUT_GAMES} draws")
        self._advance(now)

    def correct(self, number: int, outcome: MatchOutcome | None, now: float) -> None:
        """Give a match another outcome, or with None have it played again."""
        self._decide(self.matches[number - 1], outcome)
        self._advance(now)

    def set_deadline(self, minutes: int, now: float) -> None:
        """Give the games that are being played so much longer."""
        for match in self._live():
            match.deadline = now + 60 * minutes
        self.revision += 1

    def cancel(self) -> None:
        for match in self.matches:
            if not match.outcome:
                self._decide(match, None, "the tournament was cancelled")
        self.status = "cancelled"
        self.revision += 1

    # What follows from any change

    def _advance(self, now: float) -> None:
        """Decide the matches that need no game, and schedule the others of the round."""
        while True:
            if self.settings.format == "knockout":
                self._fill_bracket()
            round = self.round
            due = [m for m in self.matches if m.round == round and not (m.outcome or m.is_live)]
            if self.settings.format == "series":
                for match in due:
                    match.entrants = [each.number for each in self.remaining()]
            if not (unplayable := [match for match in due if not self._can_be_played(match)]):
                break
            for match in unplayable:
                self._decide(match, self._walkover(match))
        break_s = 0 if self.status == "open" else self.settings.break_s
        # After a correction has reopened a round, a later one's games may be in the way.
        busy = {number for seats in self.seats.values() for number in seats}
        startable = {match.number for match in due if busy.isdisjoint(match.sides)}
        for match in self.matches:
            if match.number not in startable:
                match.starts_at = None
            elif match.starts_at is None:
                match.starts_at = now + break_s
        self.status = "over" if all(match.outcome for match in self.matches) else "playing"
        self.advanced_at = now
        self.revision += 1

    def _fill_bracket(self) -> None:
        """Put winners into their next matches, and strike out any that others had begun."""
        first_round = (len(self.matches) + 1) // 2
        for index, match in enumerate(self.matches[first_round:]):
            feeders = self.matches[2 * index : 2 * index + 2]
            entrants = [next(iter(_winners(feeder)), None) for feeder in feeders]
            if entrants != match.entrants or not all(feeder.outcome for feeder in feeders):
                self._decide(match, None, "an earlier result was corrected")
                match.entrants, match.table = entrants, None

    def _decide(self, match: Fixture, outcome: MatchOutcome | None, why: str = "") -> None:
        """Replace whatever a match has come to, and end its game if that is being played."""
        if match.is_live and match.table:
            del self.seats[match.table]
            why = why or (outcome.reason if outcome else "the match is to be played again")
            self.orders.append(Order(match.table, why))
        match.outcome, match.is_live, match.draws = outcome, False, 0
        match.starts_at = match.deadline = None

    # The rules for matches that play does not decide

    def _can_be_played(self, match: Fixture) -> bool:
        needed = self.settings.min_entrants if self.settings.format == "series" else 2
        return len(self._staying(match)) >= needed

    def _walkover(self, match: Fixture) -> MatchOutcome:
        if self.settings.format == "series":
            if not match.is_live:
                match.entrants = []
            return MatchOutcome([], [], "too few players were left", forfeit=True)
        staying = self._staying(match)
        if len(staying) == len(match.sides):
            return MatchOutcome(staying, [], "a bye", forfeit=True)
        return MatchOutcome(staying, [], "a withdrawal", forfeit=True)

    def _unfinished(self, match: Fixture, came: Sequence[int], reason: str) -> MatchOutcome:
        if self.settings.format == "series":
            return MatchOutcome([], [], reason, forfeit=True)
        if len(came) < 2:
            return MatchOutcome(
                list(came), [], "a no-show" if came else "neither played", forfeit=True
            )
        if self.settings.format == "league":
            return MatchOutcome([], [], reason)
        return self._by_seed(match, "an unfinished game")

    def _by_seed(self, match: Fixture, after: str) -> MatchOutcome:
        best = next(number for number in self.entrants if number in match.entrants)
        return MatchOutcome([best], [], f"the better seed, after {after}", forfeit=True)

    def _live(self) -> list[Fixture]:
        return [match for match in self.matches if match.is_live]

    def _staying(self, match: Fixture) -> list[int]:
        return [number for number in match.sides if not self.entrants[number].withdrawn]


def _winners(match: Fixture) -> list[int]:
    return match.outcome.winners if match.outcome else []
