"""The state of a game of Taboo."""

from collections.abc import Collection

from msgspec import Struct, field

from gamenight import Context, Player

from .decks import Card
from .messages import TEAMS, LastTurn, Options, Phase, Played, Stall, Team

Table = Context[Options]

MIN_TEAM = 2  # a cluegiver and a guesser


def other_team(team: Team) -> Team:
    return "B" if team == "A" else "A"


class Roster(Struct):
    """The players, their teams, and the order in which they give clues."""

    players: list[Player] = []
    teams: list[Team] = []  # by seat
    rotation: list[int] = []  # all seats; those who have waited longest to give clues come first
    last_turns: list[int] = []  # by seat: higher for a later turn as cluegiver, in any game; or 0
    newcomers: list[int] = []  # seats whose team comes from neither an earlier game nor the host
    is_carried: bool = False  # someone has their team from an earlier game

    def members(self, team: Team) -> list[int]:
        return [
            seat
            for seat, own in enumerate(self.teams)
            if own == team and not self.players[seat].left
        ]

    def is_online(self, seat: int) -> bool:
        return self.players[seat].online and not self.players[seat].left

    def online(self, team: Team) -> list[int]:
        return [seat for seat in self.members(team) if self.is_online(seat)]

    def absent_teams(self) -> list[Team]:
        return [team for team in TEAMS if not self.online(team)]

    def smaller_team(self) -> Team:
        return min(TEAMS, key=lambda team: len(self.online(team)))

    def can_spare(self, team: Team) -> bool:
        return len(self.online(team)) > MIN_TEAM

    def next_cluegiver(self, team: Team, excluded: Collection[int]) -> int | None:
        """Choose the next cluegiver and move them to the back. Offline players keep their place."""
        online = self.online(team)
        for seat in self.rotation:
            if seat in online and seat not in excluded:
                self.rotation.remove(seat)
                self.rotation.append(seat)
                self.last_turns[seat] = max(self.last_turns) + 1
                return seat
        return None


class DeckSummary(Struct, frozen=True):
    """The decks that a table plays with, and how many cards they have."""

    digests: dict[str, str] = {}  # by name
    cards: int = 0
    unseen: int = 0


class Settlement(Struct, frozen=True):
    """The card that was settled last, kept so that it can be taken back."""

    number: int
    card: Card
    by: int | None  # the seat that may undo it; None if the server judged it


class Turn(Struct):
    number: int
    reserve_s: float  # on the clock, not counting the stretch that runs until `State.due`
    cluegiver: int | None = None
    observer: int | None = None
    passed_over: list[int] = []
    card: Card | None = None
    played: list[Played] = []
    tally: int = 0  # how many of those were guessed
    settlement: Settlement | None = None
    set_aside: Card | None = None  # it was in play at an undo, and comes next
    is_heard: bool = False  # teammates who are offline are taken to be guessing aloud

    @property
    def round(self) -> int:
        return (self.number + 1) // 2

    @property
    def team(self) -> Team:
        return "A" if self.number % 2 else "B"

    @property
    def holders(self) -> list[int]:
        """The seats that see the card."""
        return [seat for seat in (self.cluegiver, self.observer) if seat is not None]


class State(Struct):
    options: Options
    version: int
    phase: Phase = "waiting"
    stall: Stall | None = None
    due: float | None = None
    roster: Roster = field(default_factory=Roster)
    scores: dict[Team, int] = field(default_factory=lambda: dict.fromkeys(TEAMS, 0))
    turn: Turn = field(default_factory=lambda: Turn(0, 0))  # turn 0 is the waiting room
    decks: DeckSummary = field(default_factory=DeckSummary)
    dealt: int = 0  # so also the number of the card in play
    used_up: bool = False
    is_counting: bool = False  # a `CountCards` has yet to be answered
    last: LastTurn | None = None
    is_undecided: bool = False  # it ended early, in a way that gives neither team the win
    abandoned_by: Team | None = None
    forfeited_by: Team | None = None  # all of it has left, and is not just offline

    @property
    def matches_literally(self) -> bool:
        """Whether words are matched as before version 3, with no regard to slashes and 'n'."""
        return self.version < 3
