"""Finds leaks: change what a seat may not know, and nothing that it is sent may change."""

from typing import Any

from msgspec.json import encode

from gamenight.errors import IllegalMove, InvalidMove
from gamenight.rules.dice import Dice

from .compare import sent_difference
from .driver import Driver
from .fault import Fault
from .steps import Step


def audiences(table: Driver) -> list[int | None]:
    return [*range(len(table.players)), None]


def called(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"


def twin_for(table: Driver, seat: int | None, seed: bytes) -> Driver:
    """A table that the seat must not be able to tell from this one."""
    twin = table.fork(seed)
    if table.match.is_set_up:
        twin.match.game.disguise(twin.match.state, seat, Dice(seed))
    return twin


def check_sight(table: Driver, twin: Driver, seat: int | None) -> None:
    _same(_sight(table, seat), _sight(twin, seat), f"what {called(seat)} is shown")


def check_events(table: Driver, since: int, twin: Driver, seat: int | None, step: Step) -> None:
    """The table has taken the step, and its twin now does.

    A step may rightly uncover a secret, but then the view shows it, and the twins part.
    """
    try:
        step.take(twin)
        if _sight(table, seat) != _sight(twin, seat):
            return
    except Exception:  # someone else's move need make no sense in the disguise
        return
    _same(_heard(table, since, seat), _heard(twin, 0, seat), f"what {called(seat)} is told")


def check_refusal(reason: str, twin: Driver, step: Step) -> None:
    other = None
    try:
        step.take(twin)
    except (IllegalMove, InvalidMove) as error:
        other = str(error)
    _same(encode({"reason": reason}), encode({"reason": other}), f"seat {step.seat}'s refusal")


def _sight(table: Driver, seat: int | None) -> bytes:
    match = table.match
    sight: dict[str, Any] = {"view": match.view(seat), "result": match.result()}
    if not sight["result"]:
        sight |= {"waiting_on": match.waiting_on(), "deadline": match.deadline()}
        sight["moves"] = [] if seat is None else match.moves(seat)
    return encode(sight)


def _heard(table: Driver, since: int, seat: int | None) -> bytes:
    reveals = tuple(table.match.game.reveals)
    heard = [event for event, to in table.log[since:] if to is None or seat in to]
    return encode({"events": [event for event in heard if not isinstance(event, reveals)]})


def _same(real: bytes, disguised: bytes, what: str) -> None:
    if real != disguised:
        raise Fault("leak", f"{what} depends on a secret: {sent_difference(real, disguised)}")
