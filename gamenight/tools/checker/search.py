"""Plays seeded games until one shows a fault, and then shrinks that game to a short example."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from os import PathLike
from random import Random
from typing import Any

import msgspec

from gamenight.errors import GamenightError, Invalid
from gamenight.rules.game import AnyGame, Game
from gamenight.rules.memory_storage import built_in_storage
from gamenight.rules.options import resolve_options
from gamenight.rules.plugins import games_in_file, make_game
from gamenight.rules.registry import find_game
from gamenight.rules.simulator import resolve_game

from .coverage import Summary
from .driver import Step
from .fault import Fault
from .hash_order import NotReplayed, Recording, check_hash_order
from .inspector import Inspector, as_fault
from .playthrough import Playthrough
from .watchdog import can_interrupt, interrupting_hangs

ROUGH_EVERY = 4  # games
REPLAYED_STEPS = 3000  # in other processes; the last game is replayed whole
MAX_SHRINK_STEPS = 20_000


def check_game(
    game: AnyGame | type[AnyGame] | str | PathLike[str],
    *,
    games: int = 20,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Summary:
    """Play random games, with seeds that count from `seed`, and raise the first `Fault` found.

    The game is a class, an instance, an installed game's name, or a file with one game in it.
    Raises `NotFound` if there is no such game, and `Invalid` if it cannot be loaded or refuses the
    options.
    """
    __tracebackhide__ = True
    rules = _resolve(game)
    resolve_options(rules, options or {})
    summary, recordings = Summary(rules.title, games), list[Recording]()
    with interrupting_hangs():
        for number in range(seed, seed + games):
            recording = _play(rules, options or {}, number, summary)
            if sum(len(each.steps) for each in recordings) < REPLAYED_STEPS:
                recordings.append(recording)
    try:
        check_hash_order(rules, recordings)
        summary.replayed = len(recordings)
    except NotReplayed as reason:
        summary.unchecked.append(f"hash order, since {reason}")
    summary.unchecked += ["hangs, which takes the main thread on Unix"] * (not can_interrupt())
    summary.unchecked += ["moves in the waiting room"] * rules.opens_early
    summary.unchecked += ["chat"] * any(
        getattr(type(rules), hook) is not getattr(Game, hook)
        for hook in ("check_chat", "chat_audience")
    )
    summary.conclude(rules)
    return summary


def games_named(name: str) -> list[AnyGame]:
    return games_in_file(name) if name.endswith(".py") else [find_game(name)]


def _resolve(game: AnyGame | type[AnyGame] | str | PathLike[str]) -> AnyGame:
    if isinstance(game, Game):
        make_game(type(game), type(game).__module__)  # which checks its definition
    return resolve_game(game)


def _vary(game: AnyGame, fixed: Mapping[str, Any], random: Random) -> dict[str, Any]:
    """Choose the number of seats, and each option that is a choice among a few, at random."""
    seats = random.randint(game.min_seats, min(game.max_seats, game.min_seats + 4))
    varied: dict[str, Any] = {"seats": seats}
    for field in getattr(msgspec.inspect.type_info(game.options_type), "fields", ()):
        kind = field.type.type if isinstance(field.type, msgspec.inspect.Metadata) else field.type
        if isinstance(kind, msgspec.inspect.BoolType):
            varied[field.name] = random.choice([False, True])
        elif isinstance(kind, msgspec.inspect.LiteralType):
            varied[field.name] = random.choice(kind.values)
    with suppress(Invalid):  # the game may forbid the mix
        resolve_options(game, {**varied, **fixed})
        return {**varied, **fixed}
    return {"seats": seats, **fixed}


def _play(game: AnyGame, fixed: Mapping[str, Any], seed: int, summary: Summary) -> Recording:
    """Play the game that has this seed, and add it to the summary. Raises `Fault`."""
    random = Random(seed)
    chosen = _vary(game, fixed, random)
    options, words = resolve_options(game, chosen), " ".join(f"{k}={v}" for k, v in chosen.items())
    new_inspector = partial(Inspector, game, options, seed, built_in_storage(game))
    inspector = new_inspector(summary)
    playthrough = Playthrough(inspector, random, is_rough=seed % ROUGH_EVERY == ROUGH_EVERY - 1)
    table = inspector.table
    try:
        with as_fault("crash", "check_options", passing=GamenightError):
            game.check_options(table.match.table.options, table.storage)
        playthrough.play(options["seats"])
    except Fault as found:
        fault, steps = _shrink(lambda: new_inspector(Summary("")), found, inspector.steps)
        fault.seed, fault.table, fault.steps = seed, words, [str(step) for step in steps]
        raise fault from fault.__cause__
    summary.add_events(table.log)
    summary.add_game(table.result, len(inspector.steps), playthrough.is_cut_short)
    return Recording(seed, dict(options), inspector.accepted, table.answers, words)


def _shrink(
    new_inspector: Callable[[], Inspector], fault: Fault, steps: list[Step]
) -> tuple[Fault, list[Step]]:
    """Leave out ever shorter stretches, for as long as the same kind of fault remains."""
    work, size = 0, 0 if fault.kind == "hang" else len(steps) // 2  # each try would hang again
    while size and work < MAX_SHRINK_STEPS:
        at, before = 1, len(steps)
        while at + size <= len(steps) and work < MAX_SHRINK_STEPS:
            inspector = new_inspector()
            found = _fault_in(inspector, steps[:at] + steps[at + size :])
            work += len(inspector.steps) + 80  # for the close look at the end
            if found and found.kind == "hang":
                return fault, steps
            if found and found.kind == fault.kind:
                fault, steps = found, inspector.steps
            else:
                at += size if size > 4 else 1
        if size > 4 or len(steps) == before:
            size = size // 2 if size > 8 else size - 1
    return fault, steps


def _fault_in(inspector: Inspector, steps: list[Step]) -> Fault | None:
    table = inspector.table
    try:
        for number, step in enumerate(steps, 1):
            if step.verb != "start" and (table.match.result() or step.seat >= len(table.players)):
                return None
            if not inspector.take(step, looks=3 * (number == len(steps))):
                inspector.steps.pop()
        Playthrough(inspector, Random(0), is_rough=True).check_for_dead_end()
    except Fault as fault:
        return fault
    return None
