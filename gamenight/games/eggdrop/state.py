"""The state of a game of Eggdrop.

Its phase goes loading -> picking -> loading -> playing -> scoring -> over. Loading and scoring
each last for one lookup. A table whose options name a level skips picking.
"""

from dataclasses import dataclass, field

from msgspec import Struct

from gamenight import Context

from .level import MAX_MOVES, Level, Rows
from .messages import Listing, Options, Phase
from .tray import Position, Tray, count_landed, points, tray_for

MAX_UNDO = 1000
# Undo replays from a checkpoint: keeping every position of a large level would take 10 MB.
CHECKPOINT_MOVES = 32

Table = Context[Options]


@dataclass
class Run:
    """One player's attempt at a level: the position, the moves, the score and what undo needs."""

    level: Level
    undo_depth: int = 0
    position: Position = field(init=False)
    moves: str = field(init=False)
    score: int = field(init=False)
    undos_left: int = field(init=False)
    checkpoints: dict[int, tuple[Position, int]] = field(init=False)  # with scores, by moves made

    def __post_init__(self) -> None:
        self.restart()

    @property
    def tray(self) -> Tray:
        return tray_for(self.level.rows)

    @property
    def moves_left(self) -> int | None:
        return None if self.level.moves is None else self.level.moves - len(self.moves)

    @property
    def ended(self) -> bool:
        eggs, _ = self.position
        return not eggs or len(self.moves) == (self.level.moves or MAX_MOVES)

    @property
    def cleared(self) -> bool:
        """Whether as many eggs are in nests as there could be."""
        nested, _ = count_landed(self.tray.start, self.position)
        return nested == min(cells.bit_count() for cells in self.tray.start)

    @property
    def solved(self) -> bool:
        return self.cleared or self.score == self.level.par

    def rows(self) -> Rows:
        return self.tray.rows(self.position)

    def play(self, moves: str) -> str:
        """Tilt until the moves or the run end, and return the moves that were made."""
        made = len(self.moves)
        for move in moves:
            if self.ended:
                break
            self._tilt(move)
            self.undos_left = min(self.undos_left + 1, self.undo_depth)
        return self.moves[made:]

    def undo(self) -> None:
        kept = self.moves[:-1]
        made = len(kept) - len(kept) % CHECKPOINT_MOVES
        self.moves, (self.position, self.score) = kept[:made], self.checkpoints.pop(made)
        for move in kept[made:]:
            self._tilt(move)
        self.undos_left -= 1

    def restart(self) -> None:
        self.position, self.moves, self.score = self.tray.start, "", 0
        self.undos_left, self.checkpoints = 0, {}

    def _tilt(self, move: str) -> None:
        made = len(self.moves)
        if self.undo_depth and made % CHECKPOINT_MOVES == 0:
            self.checkpoints[made] = self.position, self.score
            oldest = made - self.undo_depth - CHECKPOINT_MOVES
            self.checkpoints = {at: kept for at, kept in self.checkpoints.items() if at > oldest}
        after = self.tray.slide(self.position, move).end()
        self.score += points(*count_landed(self.position, after), self.moves_left)
        self.position = after
        self.moves += move


class Best(Struct, frozen=True):
    """The most that a player has achieved on one level."""

    score: int
    solved: bool


class State(Struct):
    version: int
    option: str  # the level that the table was made for, if any
    seats: int
    racing: bool
    picker: int
    phase: Phase = "loading"
    deadline: float | None = None
    levels: list[Listing] = []
    level: Listing | None = None
    digest: str = ""
    runs: dict[int, Run] = {}
    finished: set[int] = set()
    gave_up: set[int] = set()  # left before finishing, and so cannot win
    hint_asked_at: float | None = None  # while the answer is awaited
    bests: dict[int, dict[str, Best]] = {}  # by seat and level, as they were before this game
    offered: dict[int, str] = {}  # by seat: the level that their last game led on to
    following: str | None = None  # the level after this one in the list

    def leaders(self) -> list[int]:
        scores = {seat: run.score for seat, run in self.runs.items() if seat not in self.gave_up}
        return [seat for seat, score in scores.items() if score == max(scores.values())]
