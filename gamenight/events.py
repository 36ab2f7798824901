"""What happens at any table, whatever its game. These arrive among the game's own events."""

from typing import Literal

from msgspec import Struct

from .model import Result, snake_case

PREFIX = "table."


class TableEvent(Struct, tag=lambda name: PREFIX + snake_case(name), frozen=True):
    pass


class Joined(TableEvent, frozen=True):
    name: str


Departure = Literal["left", "kicked", "absent", "out_of_time"]


class Left(TableEvent, frozen=True):
    name: str
    why: Departure


class Dropped(TableEvent, frozen=True):
    name: str
    grace_s: float | None  # until the seat is given up; None when it is kept


class Returned(TableEvent, frozen=True):
    name: str
    by_name: bool  # retaken without the rejoin code


class Replaced(TableEvent, frozen=True):
    """A house bot plays the seat until its owner returns."""

    name: str
    strategy: str


class Said(TableEvent, frozen=True):
    name: str | None  # None for the server's operator
    text: str


class Started(TableEvent, frozen=True):
    pass


class Paused(TableEvent, frozen=True):
    paused: bool


class ClockWarning(TableEvent, frozen=True):
    name: str
    left_s: float
    forfeits: bool  # else the game's default move is made


class TimedOut(TableEvent, frozen=True):
    """The game's default move follows."""

    name: str


class Ended(TableEvent, frozen=True):
    result: Result


class RematchAsked(TableEvent, frozen=True):
    name: str


class Continued(TableEvent, frozen=True):
    """The players go on to another table, with the tokens that they have."""

    code: str


AnyTableEvent = (
    Joined | Left | Dropped | Returned | Replaced | Said | Started | Paused | ClockWarning
    | TimedOut | Ended | RematchAsked | Continued
)  # fmt: skip
