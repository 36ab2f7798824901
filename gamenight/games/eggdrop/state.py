"""The state of a game of Eggdrop.

Its phase goes loading -> picking -> loading -> playing -> scoring -> over. Loading and scoring
each last for one lookup. A table whose options name a level skips picking.
"""

from msgspec import Struct

from gamenight import Context

from .messages import Listing, Options, Phase
from .run import Run

Table = Context[Options]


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
