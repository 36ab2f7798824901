"""The events of any table, whatever its game. They arrive among the game's own events."""

from typing import Any, Literal, Union

from msgspec import Struct

from .core.model import Result

PREFIX = "table."


class TableEvent(Struct, tag_field="type", frozen=True):
    """The base of the events below."""


class Joined(TableEvent, tag="table.joined", frozen=True):
    name: str


Departure = Literal["left", "kicked", "absent", "out_of_time"]


class Left(TableEvent, tag="table.left", frozen=True):
    name: str
    why: Departure


class Dropped(TableEvent, tag="table.dropped", frozen=True):
    name: str
    grace_s: float | None  # until the seat is given up; None when it is kept


class Returned(TableEvent, tag="table.returned", frozen=True):
    name: str
    by_name: bool  # retaken without the rejoin code


class Replaced(TableEvent, tag="table.replaced", frozen=True):
    """A house bot plays the seat until its owner returns."""

    name: str
    strategy: str


class Said(TableEvent, tag="table.said", frozen=True, omit_defaults=True):
    name: str | None  # None for the server's operator
    text: str
    to: list[int] | None = None  # the seats that hear it, if the game keeps it from the rest


class Muted(TableEvent, tag="table.muted", frozen=True):
    name: str
    muted: bool  # False when they may chat again


class Started(TableEvent, tag="table.started", frozen=True):
    pass


class Paused(TableEvent, tag="table.paused", frozen=True):
    paused: bool


class ClockWarning(TableEvent, tag="table.clock_warning", frozen=True):
    name: str
    left_s: float
    forfeits: bool  # else the game's default move is made


class TimedOut(TableEvent, tag="table.timed_out", frozen=True):
    """The game's default move follows."""

    name: str


class DrawOffered(TableEvent, tag="table.draw_offered", frozen=True):
    name: str


class DrawDeclined(TableEvent, tag="table.draw_declined", frozen=True):
    name: str


class Ended(TableEvent, tag="table.ended", frozen=True):
    result: Result


class RematchAsked(TableEvent, tag="table.rematch_asked", frozen=True):
    name: str


class Continued(TableEvent, tag="table.continued", frozen=True):
    """The players go on to another table, with the tokens that they have."""

    code: str


AnyTableEvent: Any = Union[*TableEvent.__subclasses__()]
