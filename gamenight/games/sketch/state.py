"""Sketch's state."""

from msgspec import Struct, field

from gamenight import Context, Phase, RateLimit

from .canvas import Stroke
from .messages import Exhibit, Options

Table = Context[Options]


class Turn(Struct):
    """One player's turn to draw."""

    drawer: int | None = None
    offered: list[str] = []
    word: str = ""
    time_up_at: float = 0.0
    hints_at: list[float] = []  # those still to come
    shown: list[int] = []  # the positions of the letters that they have given
    strokes: list[Stroke] = []
    points_used: int = 0  # an undo gives none back
    gains: dict[int, int] = {}
    silenced: list[int] = []  # by the host


class State(Struct):
    phase: Phase = field(default_factory=Phase)
    turn: Turn = field(default_factory=Turn)
    picture: int = 0
    pictures: int = 0
    volunteers: list[int] = []
    last_drew: dict[int, int] = {}  # the number of each seat's latest picture
    scores: list[int] = []
    gallery: list[Exhibit] = []
    gallery_strokes: list[Stroke] = []
    winners: list[int] = []
    cut_short: str = ""  # why, if the game was
    strokes: RateLimit = field(default_factory=lambda: RateLimit("strokes", 200, 30))
    guesses: RateLimit = field(default_factory=lambda: RateLimit("guesses", 8, 1))

    def knows_word(self, seat: int | None) -> bool:
        is_guessing = self.phase.name == "drawing" and seat not in self.phase.answers
        return seat == self.turn.drawer or not is_guessing
