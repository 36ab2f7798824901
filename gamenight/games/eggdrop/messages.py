"""The types that Eggdrop sends and stores: options, actions, the view and events."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gamenight import Tagged

from .level import Rows

MAX_TILTS = 100  # in one action
MAX_NAME_CHARS = 200

Phase = Literal["loading", "picking", "playing", "scoring", "over"]


class Options(Struct, frozen=True):
    level: Annotated[
        str, Meta(max_length=MAX_NAME_CHARS, description="a level's name or number; none: pick one")
    ] = ""
    seconds: Annotated[int, Meta(ge=5, le=86_400, description="the time limit of a race")] = 300


class Pick(Tagged, tag="pick", frozen=True):
    level: Annotated[str, Meta(min_length=1, max_length=MAX_NAME_CHARS)]


class Tilt(Tagged, tag="tilt", frozen=True):
    moves: Annotated[str, Meta(min_length=1, max_length=MAX_TILTS)]


class Undo(Tagged, tag="undo", frozen=True):
    """Take back the last tilt."""


class Restart(Tagged, tag="restart", frozen=True):
    """Take back every tilt."""


class Hint(Tagged, tag="hint", frozen=True):
    """Ask for the best next tilt."""


class Done(Tagged, tag="done", frozen=True):
    """Stop here, and keep the score."""


Action = Pick | Tilt | Undo | Restart | Hint | Done


class Record(Struct, frozen=True):
    score: int
    holder: str


class Listing(Struct, frozen=True):
    name: str
    summary: str
    par: int | None
    record: Record | None
    best: int | None = None  # the viewer's own
    solved: bool = False  # by the viewer


class Board(Struct, frozen=True):
    rows: Rows
    moves: str
    moves_left: int | None
    score: int
    ended: bool  # no eggs or no moves are left


class Racer(Struct, frozen=True):
    seat: int
    finished: bool
    moves: str | None  # hidden, like the score, until the race is over
    score: int | None
    left: bool = False  # before finishing, and so cannot win


class View(Struct, frozen=True):
    phase: Phase
    picker: int | None = None
    levels: list[Listing] = []  # while picking
    level: Listing | None = None
    board: Board | None = None  # a race's spectators see the level as it starts
    racers: list[Racer] = []  # none when playing alone
    next: str | None = None  # the level to offer: while picking, and at the end if there is one
    is_new_best: bool = False  # the viewer has just beaten an earlier best of their own


class Began(Tagged, tag="began", frozen=True):
    level: str
    seconds: int | None  # of a race


class NoSuchLevel(Tagged, tag="no_such_level", frozen=True):
    level: str


class Tilted(Tagged, tag="tilted", frozen=True):
    """A player tilted the tray. Clients compute the frames from `before` and `moves`."""

    seat: int
    before: Rows
    moves: str
    dropped: int  # moves that came after the end
    moved: bool
    nested: int
    fried: int
    points: int


class Undid(Tagged, tag="undid", frozen=True):
    seat: int
    moves: int


class Thinking(Tagged, tag="thinking", frozen=True):
    seat: int


class Hinted(Tagged, tag="hinted", frozen=True):
    seat: int
    move: str | None  # None when no way to more points was found
    score: int  # the total that it leads to
    proved: bool


class HintDropped(Tagged, tag="hint_dropped", frozen=True):
    seat: int


class Finished(Tagged, tag="finished", frozen=True):
    seat: int


class TimeUp(Tagged, tag="time_up", frozen=True):
    """A race has reached its time limit."""


class NewRecord(Tagged, tag="new_record", frozen=True):
    seat: int
    score: int


_HintEvent = Thinking | Hinted | HintDropped
Event = Began | NoSuchLevel | Tilted | Undid | _HintEvent | Finished | TimeUp | NewRecord
