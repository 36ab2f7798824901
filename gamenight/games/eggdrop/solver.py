"""A beam search for a level's best score.

It goes breadth first and keeps only the most promising positions at each depth. It repeats with
a wider beam until a pass drops none, which proves the result. A level that is too large to prove
still gets a deep answer. The limit counts work, not time, so that answers are repeatable.
"""

from heapq import nlargest
from operator import itemgetter

from msgspec import Struct

from .level import MAX_MOVES, Level
from .tray import MOVES, Position, Tray, count_landed, points

# A unit of work is one frame on a small tray; larger trays are charged more.
HINT_WORK = 4_000_000
SOLVE_WORK = 30_000_000
_TILT_WORK = 4  # scoring and storing a position, in frames
_CELLS_PER_UNIT = 2500

_FIRST_BEAM = 16
_WIDENING = 8


class Solution(Struct, frozen=True):
    score: int
    moves: str  # may stop early: repeating the last tilt moves nothing, and uses up the rest
    proved: bool


def solve(level: Level, max_work: int = SOLVE_WORK) -> Solution:
    """Return the best score found with one move or more, and the shortest way found to it."""
    search = _Search(level, max_work)
    beam = _FIRST_BEAM
    while not (proved := search.sweep(beam)) and search.work_left > 0:
        beam *= _WIDENING
    return Solution(search.score, search.moves, proved)


class _Search:
    def __init__(self, level: Level, max_work: int) -> None:
        self.tray = Tray(level.rows)
        self.limit = level.moves
        self.work_left = float(max_work)
        self.score = 0
        self.moves = ""

    def sweep(self, beam: int) -> bool:
        """Search once with this beam width. Return whether nothing better can have been missed."""
        roll, unit = self.tray.roll, 1 + self.tray.size / _CELLS_PER_UNIT
        # A position met again, no sooner and with no more points, has nothing new to offer.
        seen: dict[Position, int] = {self.tray.start: 0}
        layer = [(0, self.tray.start, 0, "")]
        complete = True
        for depth in range(self.limit or MAX_MOVES):
            left = None if self.limit is None else self.limit - depth
            next_nest = points(1, 0, left and left - 1)
            reached: dict[Position, tuple[int, Position, int, str]] = {}
            for _, before, score_before, path in layer:
                if self.work_left <= 0 and self.moves:
                    return False
                for move in MOVES.replace(path[-1], "") if path else MOVES:
                    after, frames = before, _TILT_WORK
                    for after in roll(before, move):  # noqa: B007
                        frames += 1
                    self.work_left -= frames * unit
                    score = score_before + points(*count_landed(before, after), left)
                    if self._beats_best(score, depth + 1):
                        self.score, self.moves = score, path + move
                    if left == 1 or (after in seen and seen[after] >= score):
                        continue
                    seen[after] = score
                    ceiling = score + min(after[0].bit_count(), after[1].bit_count()) * next_nest
                    if self._beats_best(ceiling, depth + 2):
                        reached[after] = ceiling, after, score, path + move
            if not reached:
                break
            complete = complete and len(reached) <= beam
            layer = nlargest(beam, reached.values(), key=itemgetter(0))
        return complete

    def _beats_best(self, score: int, length: int) -> bool:
        # Of equal scores the shorter wins, or hints could lead in circles where moves are free.
        if score == self.score and length < len(self.moves):
            return True
        return score > self.score or not self.moves
