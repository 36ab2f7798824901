"""How one game ended. It speaks of seats; the plan says who sat in them."""

from typing import Literal

from msgspec import Struct

from .plan import Plan

Cause = Literal["raised", "hung", "illegal", "crashed"]


class Forfeit(Struct, frozen=True):
    seat: int
    cause: Cause
    reason: str  # follows "it", as in "raised KeyError: 3"
    details: str = ""  # a traceback, or the moves that were refused


class Outcome(Struct, frozen=True):
    plan: Plan
    winners: list[int]  # none in a draw
    scores: list[int]  # one for each seat, or none
    forfeit: Forfeit | None = None


def forfeited(plan: Plan, forfeit: Forfeit) -> Outcome:
    """The game stops there, without scores, and every other seat wins it."""
    others = [seat for seat in range(len(plan.seating)) if seat != forfeit.seat]
    return Outcome(plan, others, [], forfeit)
