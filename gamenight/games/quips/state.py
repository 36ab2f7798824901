"""Quips' state."""

from msgspec import Struct, field

from gamenight import Context, Phase

from .ballots import Entry
from .messages import Highlight, Options

Table = Context[Options]

POINTS_PER_VOTE = 100


class State(Struct):
    rounds: int
    phase: Phase = field(default_factory=Phase)
    step: int = 0
    round: int = 0
    prompts_left: int = 0  # in this round, after the one in play
    prompt: int = 0
    prompt_text: str = ""
    heats: list[list[Entry]] = []
    heat: int = 0  # from 1
    entries_made: int = 0
    revealed: int | None = None
    scores: list[int] = []
    highlights: list[Highlight] = []
    winners: list[int] = []
    is_cut_short: bool = False

    @property
    def ballot(self) -> list[Entry]:
        return self.heats[self.heat - 1] if self.heat else []

    @property
    def is_double(self) -> bool:
        return self.round == self.rounds > 1

    @property
    def points_per_vote(self) -> int:
        return POINTS_PER_VOTE * (2 if self.is_double else 1)
