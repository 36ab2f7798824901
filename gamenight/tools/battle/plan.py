"""What is to be played. Game n follows from the battle and n alone, whoever plays it and when."""

import pickle
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from gamenight.core.model import Player
from gamenight.errors import Invalid
from gamenight.rules.game import AnyGame
from gamenight.rules.options import option_types, resolve_options
from gamenight.rules.registry import loaded

# For every game that has such an option: many short games say more than a few long ones.
DEFAULT_SETTINGS = {"deals": "1"}


class Plan(Struct, frozen=True):
    number: int  # from 1
    seating: list[int]  # for each seat, an index into `Battle.strategies`
    table_seed: bytes
    bot_seeds: list[int]  # for each seat


class Battle(Struct, frozen=True):
    game: AnyGame
    strategies: list[str]  # as `load_strategy` reads them
    settings: dict[str, str]  # as the user gave them
    options: dict[str, Any]  # all of the table's
    seed: int
    move_limit_s: float  # 0: none

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (pickle.dumps(astuple(self)),)

    def labels(self) -> list[str]:
        """A distinct name for each strategy: `greedy`, and for its second entry `greedy#2`."""
        seen: Counter[str] = Counter()
        labels = []
        for spec in self.strategies:
            seen[spec] += 1
            labels.append(spec if seen[spec] == 1 else f"{spec}#{seen[spec]}")
        return labels

    def players(self, plan: Plan) -> list[Player]:
        labels = self.labels()
        return [Player(labels[entry], bot=self.strategies[entry]) for entry in plan.seating]

    def plan(self, number: int) -> Plan:
        def seed_for(use: object) -> bytes:
            return sha256(f"{self.seed}/{number}/{use}".encode()).digest()

        seats = len(self.strategies)
        bot_seeds = [int.from_bytes(seed_for(seat)[:8]) for seat in range(seats)]
        return Plan(number, _seating(seats, number - 1), seed_for("table"), bot_seeds)


def _unpickle(fields: bytes) -> Battle:
    loaded()  # in a new process, a game from a file does not exist until the file has run
    return Battle(*pickle.loads(fields))


def make_battle(
    game: AnyGame,
    strategies: Sequence[str],
    settings: Mapping[str, str],
    seed: int,
    move_limit_s: float,
) -> Battle:
    """Check the number of strategies and the options. The runner loads the strategies."""
    seats = len(strategies)
    if seats < 2:
        raise Invalid("A battle needs two strategies or more; one may be named twice.")
    defaults = {key: value for key, value in DEFAULT_SETTINGS.items() if key in option_types(game)}
    options = resolve_options(game, {**defaults, "seats": seats, **settings})
    if options["seats"] != seats:
        raise Invalid(f"seats cannot be {options['seats']}: there are {seats} strategies.")
    return Battle(game, list(strategies), dict(settings), options, seed, move_limit_s)


def _seating(seats: int, index: int) -> list[int]:
    """Everyone moves one seat on with each game, and each full circle has a new order.

    Rotation alone would leave one strategy always playing after the weakest.
    """
    circle, shift = divmod(index, seats)
    order, rest = [0], list(range(1, seats))
    while rest:
        circle, pick = divmod(circle, len(rest))
        order.append(rest.pop(pick))
    return order[shift:] + order[:shift]
