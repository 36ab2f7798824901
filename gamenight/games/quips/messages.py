"""Quips' options, actions, view and events."""

from typing import Annotated

from msgspec import Meta, Struct

from gamenight import Tagged

MAX_ANSWER_CHARS = 80


class Options(Struct, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=10, description="the last counts double")] = 3
    prompts: Annotated[
        int, Meta(ge=0, le=5, description="in each round; 0: as suits the number of players")
    ] = 0
    seconds: Annotated[int, Meta(ge=1, le=600, description="to write an answer")] = 60
    deck: Annotated[str, Meta(description="names, with commas; none: the built-in ones")] = ""


class Ready(Tagged, frozen=True):
    """I have read the rules."""


class Answer(Tagged, frozen=True):
    prompt: int  # as in the view
    text: str


class Pass(Tagged, frozen=True):
    prompt: int


class Vote(Tagged, frozen=True):
    answer: int  # its id


class Strike(Tagged, frozen=True):
    """The host takes an answer off every screen, and with it its points."""

    answer: int


class Next(Tagged, frozen=True):
    """The host cuts a pause short."""

    step: int  # as in the view


Action = Ready | Answer | Pass | Vote | Strike | Next


class Credit(Struct, frozen=True):
    authors: list[int]
    voters: list[int]
    points: int  # for each author


class Line(Struct, frozen=True):
    """An answer on a ballot."""

    id: int
    text: str  # empty once it is struck out
    is_own: bool
    credit: Credit | None  # once it is revealed


class Highlight(Struct, frozen=True):
    prompt: str
    text: str
    credit: Credit


class View(Struct, frozen=True):
    phase: str  # waiting, intro, dealing, writing, voting, reveal, scores or over
    step: int  # counts the phases
    round: int
    rounds: int
    points_per_vote: int
    prompt: int  # counts the prompts
    prompt_text: str
    heat: int
    heats: int
    answer: str | None  # the seat's own; empty for a pass
    vote: int | None  # the seat's own
    ballot: list[Line]
    revealed: int | None  # the id of the answer that was revealed last
    scores: list[int]
    highlights: list[Highlight]  # at the end


class RoundBegan(Tagged, frozen=True):
    round: int
    is_double: bool


class Unanswered(Tagged, frozen=True):
    """Nobody answered the prompt."""


class Revealed(Tagged, frozen=True):
    """It has no text, so that an answer which is struck out stays in no log."""

    answer: int
    credit: Credit


class Struck(Tagged, frozen=True):
    answer: int


Event = RoundBegan | Unanswered | Revealed | Struck
