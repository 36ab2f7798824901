"""Finds leaks: change what a seat may not know, and nothing that it is sent may change."""

from typing import Any

from msgspec.json import encode

from gamenight.errors import IllegalMove, InvalidMove
from gamenight.rules.dice import Dice
from gamenight.rules.local_table import LocalTable

from .compare import sent_difference
from .driver import Step
from .fault import Fault


def audiences(table: LocalTable) -> list[int | None]:
    return [*range(len(table.players)), None]


def describe_seat(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"


def twin_for(table: LocalTable, seat: int | None, seed: bytes) -> LocalTable:
    """Make a twin: a copy of the table in which all that is hidden from the seat is changed."""
    twin = table.fork(seed)
    if table.match.is_set_up:
        twin.match.game.disguise(twin.match.state, seat, Dice(seed))
    return twin


def check_view(table: LocalTable, twin: LocalTable, seat: int | None) -> None:
    _compare(_shown(table, seat), _shown(twin, seat), f"what {describe_seat(seat)} is shown")


def check_events(
    table: LocalTable, since: int, twin: LocalTable, seat: int | None, step: Step
) -> None:
    """Have the twin take the step that the table just took, and compare the seat's events.

    A step may rightly uncover a secret, but then the views differ too, and that is no fault.
    """
    try:
        step.take(twin)
        if _shown(table, seat) != _shown(twin, seat):
            return
    except Exception:  # someone else's move need make no sense in the disguise
        return
    events = _events_for(table, since, seat), _events_for(twin, 0, seat)
    _compare(*events, f"what {describe_seat(seat)} is told")


def check_refusal(reason: str, twin: LocalTable, step: Step) -> None:
    other = None
    try:
        step.take(twin)
    except (IllegalMove, InvalidMove) as error:
        other = str(error)
    _compare(encode({"reason": reason}), encode({"reason": other}), f"seat {step.seat}'s refusal")


def _shown(table: LocalTable, seat: int | None) -> bytes:
    match = table.match
    shown: dict[str, Any] = {"view": match.view(seat), "result": match.result()}
    shown["stream"] = table.stream()
    if not shown["result"]:
        shown |= {"waiting_on": match.waiting_on(), "deadline": match.deadline()}
        shown["moves"] = [] if seat is None else match.moves(seat)
    return encode(shown)


def _events_for(table: LocalTable, since: int, seat: int | None) -> bytes:
    reveals = tuple(table.match.game.reveals)
    events = [event for event, to in table.log[since:] if to is None or seat in to]
    return encode({"events": [event for event in events if not isinstance(event, reveals)]})


def _compare(real: bytes, disguised: bytes, what: str) -> None:
    if real != disguised:
        raise Fault("leak", f"{what} depends on a secret: {sent_difference(real, disguised)}")
