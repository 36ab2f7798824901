"""The state of a game of Eggdrop.

Its phase goes loading -> picking -> loading -> playing -> scoring -> over. Loading and scoring
each last for one lookup. A table whose options name a level skips picking.
"""

from collections import deque

from msgspec import Struct

from gamenight import Context

from .level import MAX_MOVES, Level, Rows
from .messages import Listing, Options, Phase
from .tray import Position, Tray, count_landed, points

MAX_UNDO = 1000

Table = Context[Options]


class Run:
    """One player's attempt at a level: the position, the moves, the score and the undo history."""

    def __init__(self, level: Level, undo_depth: int = 0) -> None:
        self.level = level
        self.tray = Tray(level.rows)
        self.position = self.tray.start
        self.moves = ""
        self.score = 0
        self.history: deque[tuple[Position, int]] = deque(maxlen=undo_depth)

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

    def rows(self) -> Rows:
        return self.tray.rows(self.position)

    def play(self, moves: str) -> str:
        """Tilt until the moves or the run end, and return the moves that were made."""
        made = len(self.moves)
        for move in moves:
            if self.ended:
                break
            self.history.append((self.position, self.score))
            after = self.tray.tilt(self.position, move)
            self.score += points(*count_landed(self.position, after), self.moves_left)
            self.position = after
            self.moves += move
        return self.moves[made:]

    def undo(self) -> None:
        self.position, self.score = self.history.pop()
        self.moves = self.moves[:-1]

    def restart(self) -> None:
        self.position, self.moves, self.score = self.tray.start, "", 0
        self.history.clear()


class State(Struct):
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

    def leaders(self) -> list[int]:
        scores = {seat: run.score for seat, run in self.runs.items() if seat not in self.gave_up}
        return [seat for seat, score in scores.items() if score == max(scores.values())]
