"""Plays seeded games until one shows a fault, and then shrinks that game to a short example."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike
from random import Random
from typing import Any

import msgspec

from gamenight.errors import Invalid
from gamenight.rules.game import AnyGame, Game, has_secrets, hides_nothing
from gamenight.rules.memory_storage import built_in_storage
from gamenight.rules.options import resolve_options
from gamenight.rules.plugins import games_in_file, make_game
from gamenight.rules.registry import find_game
from gamenight.rules.simulator import resolve_game

from .driver import Step
from .fault import Fault
from .inspector import Inspector, as_fault
from .step_chooser import StepChooser

MAX_STEPS = 3000  # in one game
CLOSE_STEPS = 100  # each is looked at closely; of later ones, a sample
FREE_TEXT_TRIES = 300
MAX_SHRINK_STEPS = 20_000


@dataclass
class Summary:
    """What `check_game` covered, when it found no fault."""

    title: str
    games: int = 0
    finished: int = 0
    steps: int = 0
    secrets: str = ""
    samples: int = 0

    def __str__(self) -> str:
        return (
            f"{self.title}: no fault in {self.steps:,} steps. "
            f"Games played: {self.games}; to their end: {self.finished}. {self.secrets}"
        ) + (f" {self.samples:,} sampled states agreed with their views." if self.samples else "")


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
    storage, summary, disguises = built_in_storage(rules), Summary(rules.title, games), 0
    for number in range(seed, seed + games):
        random = Random(number)
        chosen = _vary(rules, options or {}, random)
        resolved = resolve_options(rules, chosen)
        new_inspector = partial(Inspector, rules, resolved, number, storage)
        inspector = new_inspector()
        rules.check_options(inspector.table.match.table.options, storage)
        try:
            _play(inspector, resolved["seats"], random)
        except Fault as found:
            fault, steps = _shrink(new_inspector, found, inspector.steps)
            fault.seed, fault.steps = number, [str(step) for step in steps]
            fault.table = " ".join(f"{key}={value}" for key, value in chosen.items())
            raise fault from fault.__cause__
        summary.finished += inspector.table.match.result() is not None
        summary.steps += len(inspector.steps)
        summary.samples += inspector.samples
        disguises += inspector.disguises
    summary.secrets = _verdict_on_secrets(type(rules), disguises)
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


def _play(inspector: Inspector, seats: int, random: Random) -> None:
    inspector.take(Step("start", seats))
    chooser, match = StepChooser(inspector, random), inspector.table.match
    with as_fault("crash", "the rules"):
        while not match.result() and len(inspector.steps) < MAX_STEPS:
            looks = int(len(inspector.steps) < CLOSE_STEPS or random.random() < 0.05)
            legal, roll = chooser.legal_steps(), random.random()
            if not legal:
                _get_unstuck(inspector, chooser)
            elif roll < 0.02:
                inspector.take(chooser.presence_change(), looks)
            elif roll < 0.4 and looks and (step := chooser.doubtful_move()):
                inspector.take(step)
            else:
                inspector.take(random.choice(legal), looks)


def _get_unstuck(inspector: Inspector, chooser: StepChooser) -> None:
    for seat, player in enumerate(inspector.table.players):
        if not (player.online or player.left):
            inspector.take(Step("return", seat))
            return
    for _ in range(FREE_TEXT_TRIES):
        if step := chooser.doubtful_move():
            if inspector.take(step):
                return
            inspector.steps.pop()
    waiting = list(inspector.table.match.waiting_on())
    raise Fault(
        "dead end",
        f"no result, no deadline, no listed move, and no typed one accepted; waiting on {waiting}",
    )


def _shrink(
    new_inspector: Callable[[], Inspector], fault: Fault, steps: list[Step]
) -> tuple[Fault, list[Step]]:
    """Leave out ever shorter stretches, for as long as the same kind of fault remains."""
    work, size = 0, len(steps) // 2
    while size and work < MAX_SHRINK_STEPS:
        at, before = 1, len(steps)
        while at + size <= len(steps) and work < MAX_SHRINK_STEPS:
            inspector = new_inspector()
            found = _fault_in(inspector, steps[:at] + steps[at + size :])
            work += len(inspector.steps) + 80  # for the close look at the end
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
        chooser = StepChooser(inspector, Random(0))
        with as_fault("crash", "the rules"):
            if not (table.match.result() or chooser.legal_steps()):
                _get_unstuck(inspector, chooser)
    except Fault as fault:
        return fault
    return None


def _verdict_on_secrets(kind: type[AnyGame], disguises: int) -> str:
    if hides_nothing(kind):
        return "Nothing is hidden."
    if not has_secrets(kind):
        return "Secrets were NOT checked: the game does not define disguise."
    return "No secret leaked." if disguises else "Secrets were NOT checked: disguise did nothing."
