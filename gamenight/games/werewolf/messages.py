"""Werewolf's options, actions, view and events."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gamenight import Tagged

Role = Literal["wolf", "seer", "doctor", "villager"]
Cause = Literal["wolves", "vote", "left"]


class Options(Struct, frozen=True):
    day: Annotated[
        int, Meta(ge=0, le=3600, description="seconds to talk and vote; 0: as suits the table")
    ] = 0
    night: Annotated[int, Meta(ge=1, le=600, description="seconds for each night")] = 45


class Ready(Tagged, frozen=True):
    """I have read my role."""


class Pick(Tagged, frozen=True):
    """At night: whom to attack, look at, guard or suspect, as one's role has it."""

    target: int


class Vote(Tagged, frozen=True):
    target: int | None  # None spares everyone


class Next(Tagged, frozen=True):
    """The host cuts a pause short."""

    phase: str  # as in the view


Action = Ready | Pick | Vote | Next


class Choice(Struct, frozen=True):
    seat: int
    target: int | None


class Villager(Struct, frozen=True):
    """What the viewer knows of one seat."""

    role: Role | None
    is_wolf: bool | None
    death: Cause | None


class Round(Struct):
    """One night, and the day after it."""

    picks: list[Choice]
    attacked: int
    killed: int | None  # None if the doctor was there
    voted_out: int | None = None


class View(Struct, frozen=True):
    phase: str  # roles, night, dawn, day, dusk or over
    day: int
    wolves: int  # at the start
    village: list[Villager]  # by seat
    choices: list[Choice]  # the day's votes; or at night one's own pick, and for a wolf the pack's
    victim: int | None  # at dawn, by day and at dusk: who has just died
    history: list[Round]  # at the end


class NightFell(Tagged, frozen=True):
    day: int


class Picked(Tagged, frozen=True):
    """For the picker, and for a wolf's pack."""

    seat: int
    target: int


class Saw(Tagged, frozen=True):
    """For the seer."""

    target: int
    is_wolf: bool


class Voted(Tagged, frozen=True):
    seat: int
    target: int | None


class Died(Tagged, frozen=True):
    seat: int
    role: Role
    cause: Cause


class Spared(Tagged, frozen=True):
    at_night: bool


Event = NightFell | Picked | Saw | Voted | Died | Spared
