"""Plays seeded games until one shows a fault, and then shortens that game."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike, fspath
from random import Random
from typing import Any

import msgspec

from gamenight.errors import Invalid
from gamenight.rules.game import AnyGame, Game, has_secrets, hides_nothing
from gamenight.rules.options import resolve_options
from gamenight.rules.plugins import games_in_file, make_game
from gamenight.rules.registry import find_game

from .driver import MemoryShelf
from .fault import Fault
from .inspection import Inspection, blaming
from .players import Players
from .steps import Step

MAX_STEPS = 3000  # in one game
CLOSE_STEPS = 100  # each is looked at closely; of later ones, a sample
FREE_TEXT_TRIES = 300
SHORTENING_WORK = 20_000  # steps


@dataclass
class Summary:
    title: str
    games: int = 0
    finished: int = 0
    steps: int = 0
    secrets: str = ""

    def __str__(self) -> str:
        return (
            f"{self.title}: no fault in {self.steps:,} steps. "
            f"Games played: {self.games}; to their end: {self.finished}. {self.secrets}"
        )


def check_game(
    game: AnyGame | type[AnyGame] | str | PathLike[str],
    *,
    games: int = 20,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> Summary:
    """Raise `Fault` for the first fault in so many random games, whose seeds count from `seed`.

    The game is a class, an instance, an installed game's name, or a file with one game in it.
    """
    __tracebackhide__ = True
    rules = _resolve(game)
    resolve_options(rules, options or {})
    contents = {name: content.value for name, content in rules.built_in_content().items()}
    shelf, summary, disguises = MemoryShelf(**contents), Summary(rules.title), 0
    for number in range(seed, seed + games):
        random = Random(number)
        chosen = _vary(rules, options or {}, random)
        settled = resolve_options(rules, chosen)
        fresh = partial(Inspection, rules, settled, number, shelf)
        inspection = fresh()
        rules.check_options(inspection.table.match.table.options, shelf)
        try:
            _play(inspection, settled["seats"], random)
        except Fault as found:
            fault, steps = _shorten(fresh, found, inspection.steps)
            fault.seed, fault.steps = number, [str(step) for step in steps]
            fault.table = " ".join(f"{key}={value}" for key, value in chosen.items())
            raise fault from fault.__cause__
        summary.games += 1
        summary.finished += inspection.table.match.result() is not None
        summary.steps += len(inspection.steps)
        disguises += inspection.disguises
    summary.secrets = _verdict_on_secrets(type(rules), disguises)
    return summary


def games_named(name: str) -> list[AnyGame]:
    return games_in_file(name) if name.endswith(".py") else [find_game(name)]


def _resolve(game: AnyGame | type[AnyGame] | str | PathLike[str]) -> AnyGame:
    if isinstance(game, str | PathLike):
        found = games_named(fspath(game))
        if len(found) > 1:
            raise Invalid(f"{game} has {len(found)} games: give the class of one.")
        return found[0]
    kind = type(game) if isinstance(game, Game) else game
    made = make_game(kind, getattr(kind, "__module__", repr(kind)))
    return game if isinstance(game, Game) else made


def _vary(game: AnyGame, fixed: Mapping[str, Any], random: Random) -> dict[str, Any]:
    """The number of seats, and each option that is a choice among a few."""
    seats = random.randint(game.min_seats, min(game.max_seats, game.min_seats + 4))
    varied: dict[str, Any] = {"seats": seats}
    info = msgspec.inspect.type_info(game.options_type)
    for field in getattr(info, "fields", ()):
        kind = field.type.type if isinstance(field.type, msgspec.inspect.Metadata) else field.type
        if isinstance(kind, msgspec.inspect.BoolType):
            varied[field.name] = random.choice([False, True])
        elif isinstance(kind, msgspec.inspect.LiteralType):
            varied[field.name] = random.choice(kind.values)
    with suppress(Invalid):  # the game may forbid the mix
        resolve_options(game, {**varied, **fixed})
        return {**varied, **fixed}
    return {"seats": seats, **fixed}


def _play(inspection: Inspection, seats: int, random: Random) -> None:
    inspection.take(Step("start", seats))
    players, match = Players(inspection, random), inspection.table.match
    with blaming("crash", "the rules"):
        while not match.result() and len(inspection.steps) < MAX_STEPS:
            looks = int(len(inspection.steps) < CLOSE_STEPS or random.random() < 0.05)
            sure, roll = players.sure_steps(), random.random()
            if not sure:
                _find_a_way_on(inspection, players)
            elif roll < 0.02:
                inspection.take(players.coming_or_going(), looks)
            elif roll < 0.4 and looks and (step := players.doubtful_move()):
                inspection.take(step)
            else:
                inspection.take(random.choice(sure), looks)


def _find_a_way_on(inspection: Inspection, players: Players) -> None:
    for seat, player in enumerate(inspection.table.players):
        if not (player.online or player.left):
            inspection.take(Step("return", seat))
            return
    for _ in range(FREE_TEXT_TRIES):
        if step := players.doubtful_move():
            if inspection.take(step):
                return
            inspection.steps.pop()
    waiting = list(inspection.table.match.waiting_on())
    raise Fault(
        "dead end",
        f"no result, no deadline, no listed move, and no typed one accepted; waiting on {waiting}",
    )


def _shorten(
    fresh: Callable[[], Inspection], fault: Fault, steps: list[Step]
) -> tuple[Fault, list[Step]]:
    """Leave out ever shorter stretches, for as long as the same kind of fault remains."""
    work, size = 0, len(steps) // 2
    while size and work < SHORTENING_WORK:
        at, before = 1, len(steps)
        while at + size <= len(steps) and work < SHORTENING_WORK:
            inspection = fresh()
            found = _fault_in(inspection, steps[:at] + steps[at + size :])
            work += len(inspection.steps) + 80  # for the close look at the end
            if found and found.kind == fault.kind:
                fault, steps = found, inspection.steps
            else:
                at += size if size > 4 else 1
        if size > 4 or len(steps) == before:
            size = size // 2 if size > 8 else size - 1
    return fault, steps


def _fault_in(inspection: Inspection, steps: list[Step]) -> Fault | None:
    table = inspection.table
    try:
        for number, step in enumerate(steps, 1):
            if step.verb != "start" and (table.match.result() or step.seat >= len(table.players)):
                return None
            if not inspection.take(step, looks=3 * (number == len(steps))):
                inspection.steps.pop()
        players = Players(inspection, Random(0))
        with blaming("crash", "the rules"):
            if not (table.match.result() or players.sure_steps()):
                _find_a_way_on(inspection, players)
    except Fault as fault:
        return fault
    return None


def _verdict_on_secrets(kind: type[AnyGame], disguises: int) -> str:
    if hides_nothing(kind):
        return "Nothing is hidden."
    if not has_secrets(kind):
        return "Secrets were NOT checked: the game does not define disguise."
    return "No secret leaked." if disguises else "Secrets were NOT checked: disguise did nothing."
