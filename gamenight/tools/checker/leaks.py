"""Finds leaks: change what a seat may not know, and nothing that it is sent may change."""

import re
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from msgspec import to_builtins
from msgspec.json import encode

from gamenight.errors import IllegalMove, InvalidMove
from gamenight.rules.dice import Dice
from gamenight.rules.local_table import LocalTable

from .actions import as_received, neighbours
from .compare import leaves, sent_difference, snapshot
from .driver import Step
from .fault import Fault

OTHER_MOVES = 5  # that a move is compared with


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
    Nor is silence, since the seat does not know that there was a step.
    """
    if not (told := _events_for(table, since, seat)):
        return
    try:
        step.take(twin)
        if _shown(table, seat) != _shown(twin, seat):
            return
    except (IllegalMove, InvalidMove):
        # The move takes a secret, such as a role. So whoever hears of it learns that secret.
        if seat != step.seat and _shown(table, seat) == _shown(twin, seat):
            found = f"is told {told[0]!r:.120}, after a move that is legal only with a secret"
            raise Fault("leak", f"{describe_seat(seat)} {found}. {_advice(told)}") from None
        return
    except Exception:  # someone else's move need make no sense in the disguise
        return
    _compare_events(told, _events_for(twin, 0, seat), seat, "a secret")


def check_secret_move(
    table: LocalTable, since: int, earlier: LocalTable, step: Step, seed: bytes
) -> None:
    """Have the seat make other moves instead, and compare the public events.

    They may differ, as for a clue, unless the state keeps the move where `disguise` hides it.
    """
    if not (told := _events_for(table, since, None)):
        return
    for action in _other_actions(earlier, step, Random(seed)):
        other = earlier.fork(None)
        try:
            step._replace(action=action).take(other)
            also_told = _events_for(other, 0, None)
            if told == also_told or _shown(table, None) != _shown(other, None):
                continue
        except Exception:  # it is not the step under test
            continue
        if _hides_the_move((table, other), (step.action, action), seed):
            _compare_events(told, also_told, None, f"seat {step.seat}'s secret move")


def disguised_parts(real: dict[str, Any], twin: LocalTable) -> set[str]:
    """Name the fields, two deep, in which a twin's state differs from the real one's `leaves`."""
    disguised = leaves(snapshot(twin.match.state))
    paths = {path for path, _ in real.items() ^ disguised.items()}
    return {re.findall(r"^(?:\.[^\W\d]\w*){0,2}", path)[0][1:] or "the state" for path in paths}


def check_refusal(reason: str, twin: LocalTable, step: Step) -> None:
    other = None
    try:
        step.take(twin)
    except (IllegalMove, InvalidMove) as error:
        other = str(error)
    _compare(encode({"reason": reason}), encode({"reason": other}), f"seat {step.seat}'s refusal")


def _other_actions(table: LocalTable, step: Step, random: Random) -> Iterator[Any]:
    alike = [move for move in table.moves(step.seat) if type(move) is type(step.action)]
    listed = [move for move in alike if move != step.action]
    yield from random.sample(listed, min(len(listed), OTHER_MOVES))
    if not listed:
        near = (
            as_received(x, table.game.action_type) for x in neighbours(to_builtins(step.action))
        )
        yield from islice((action for action in near if action is not None), OTHER_MOVES)


def _hides_the_move(tables: tuple[LocalTable, ...], actions: tuple[Any, ...], seed: bytes) -> bool:
    """Whether `disguise` erases all difference between two moves, or changes a value of theirs."""
    states = [snapshot(table.match.state) for table in tables]
    if states[0] == states[1]:
        return False
    one, other = map(leaves, states)
    twin, other_twin = (leaves(snapshot(twin_for(t, None, seed).match.state)) for t in tables)
    if twin == other_twin:
        return True
    sent, also_sent = (leaves(snapshot(action)) for action in actions)
    values = [
        (sent[path], also_sent.get(path)) for path in sent if sent[path] != also_sent.get(path)
    ]
    return any((one[at], other.get(at)) in values and twin.get(at) != one[at] for at in one)


def _shown(table: LocalTable, seat: int | None) -> bytes:
    match = table.match
    shown: dict[str, Any] = {"view": match.view(seat), "result": match.result()}
    shown["stream"] = table.stream()
    if not shown["result"]:
        shown |= {"waiting_on": match.waiting_on(), "deadline": match.deadline()}
        shown["moves"] = [] if seat is None else match.moves(seat)
        shown["is_awaited"] = seat in match.awaited()
    return encode(shown)


def _events_for(table: LocalTable, since: int, seat: int | None) -> list[Any]:
    reveals = tuple(table.match.game.reveals)
    events = [event for event, to in table.log[since:] if to is None or seat in to]
    return [event for event in events if not isinstance(event, reveals)]


def _compare_events(real: list[Any], other: list[Any], seat: int | None, secret: str) -> None:
    sent = encode({"events": real}), encode({"events": other})
    if sent[0] != sent[1]:
        odd = [e for e in real if e not in other] or [e for e in other if e not in real] or real
        found = f"depends on {secret}: {sent_difference(*sent)}"
        raise Fault("leak", f"what {describe_seat(seat)} is told {found}. {_advice(odd)}")


def _advice(events: list[Any]) -> str:
    name = type(events[0]).__name__
    return f"If {name} is private, emit it with to=. If it is meant to tell, list it in reveals."


def _compare(real: bytes, disguised: bytes, what: str) -> None:
    if real != disguised:
        raise Fault("leak", f"{what} depends on a secret: {sent_difference(real, disguised)}")
