"""Sketch's options, actions, view and events."""

from typing import Annotated

from msgspec import Meta, Struct

from gamenight import Tagged

from .canvas import Stroke

MAX_WORD_CHARS = 40


class Options(Struct, frozen=True):
    pictures: Annotated[
        int, Meta(ge=0, le=20, description="in all; 0: about 10, shared out among the players")
    ] = 0
    seconds: Annotated[int, Meta(ge=1, le=300, description="for each picture")] = 70
    deck: Annotated[str, Meta(description="names, with commas; none: the built-in ones")] = ""


class Ready(Tagged, frozen=True):
    """I have read the rules."""


class Volunteer(Tagged, frozen=True):
    """I can draw. A browser sends it by itself, and a terminal never does."""


class Choose(Tagged, frozen=True):
    word: str


class Pass(Tagged, frozen=True):
    """I would rather not draw."""


class Draw(Tagged, frozen=True):
    picture: int  # as in the view
    stroke: Stroke


class Undo(Tagged, frozen=True):
    picture: int
    everything: bool = False


class Guess(Tagged, frozen=True):
    picture: int
    text: str


class Strike(Tagged, frozen=True):
    """The host takes a seat's picture, or its guesses at this picture, off every screen."""

    picture: int
    seat: int


class Next(Tagged, frozen=True):
    """The host cuts a pause short."""

    picture: int


Action = Ready | Volunteer | Choose | Pass | Draw | Undo | Guess | Strike | Next


class Exhibit(Struct, frozen=True):
    """A picture in the gallery. Its strokes are those of the stream from `start` up to `end`."""

    word: str
    drawer: int
    start: int
    end: int


class View(Struct, frozen=True):
    phase: str  # waiting, intro, dealing, choosing, drawing, reveal or over
    picture: int
    pictures: int
    drawer: int | None
    can_draw: bool  # whether this seat takes turns to draw
    word: str  # with _ for each letter that the seat does not know
    reserve_s: float  # that is left for the picture after the next deadline, which may be a hint
    gains: list[int]  # by seat, from this picture
    scores: list[int]
    gallery: list[Exhibit]  # at the end


class Began(Tagged, frozen=True):
    drawer: int


class PassedOver(Tagged, frozen=True):
    seat: int


class Missed(Tagged, frozen=True):
    seat: int
    text: str


class NearlyGuessed(Tagged, frozen=True):
    """For its guesser only."""

    text: str


class Guessed(Tagged, frozen=True):
    seat: int
    points: int


class Ended(Tagged, frozen=True):
    word: str


class Struck(Tagged, frozen=True):
    seat: int


Event = Began | PassedOver | Missed | NearlyGuessed | Guessed | Ended | Struck
