"""A battle's data: its settings, and each game's plan and outcome."""

import pickle
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import combinations
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import astuple

from gamenight.core.model import Player
from gamenight.errors import Invalid
from gamenight.rules.game import AnyGame
from gamenight.rules.options import option_types, resolve_options
from gamenight.rules.registry import loaded

# For every game that has such an option: many short games say more than a few long ones.
DEFAULT_SETTINGS = {"deals": "1"}

Cause = Literal["raised", "hung", "illegal", "crashed", "withdrawn"]


class Plan(Struct, frozen=True):
    """One game's seating and seeds. They follow from the battle and the game's number alone."""

    number: int  # from 1
    seating: list[int]  # for each seat, an index into `Battle.strategies`
    table_seed: bytes
    bot_seeds: list[int]  # for each seat


class ForfeitReason(Struct, frozen=True):
    """Which seat forfeited a game, and why. Its fields appear in the JSON report."""

    seat: int
    cause: Cause
    reason: str  # follows "it", as in "raised KeyError: 3"
    details: str = ""  # a traceback, or the moves that were refused


class Outcome(Struct, frozen=True):
    """How one game ended, by seat. The plan says which strategy had each seat."""

    plan: Plan
    winners: list[int]  # none in a draw
    scores: list[int]  # one for each seat, or none
    forfeit: ForfeitReason | None = None


class Battle(Struct, frozen=True):
    """What is to be played: the game, the strategies, the options and the seed."""

    game: AnyGame
    strategies: list[str]  # as `load_strategy` reads them
    settings: dict[str, str]  # as the user gave them
    options: dict[str, Any]  # all of the table's
    seed: int
    move_limit_s: float  # 0: none
    round_robin: bool = False  # two seats, and every pair of strategies in turn

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (pickle.dumps(astuple(self)),)

    def labels(self) -> list[str]:
        """A distinct name for each strategy: `greedy`, and for its second entry `greedy#2`."""
        counts = [self.strategies[: at + 1].count(spec) for at, spec in enumerate(self.strategies)]
        return [f"{s}#{n}" if n > 1 else s for s, n in zip(self.strategies, counts, strict=True)]

    def players(self, plan: Plan) -> list[Player]:
        labels = self.labels()
        return [Player(labels[entry], bot=self.strategies[entry]) for entry in plan.seating]

    def pairings(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.strategies)), 2))

    def deal(self, number: int) -> int:
        """The number of a game's seed. In a round robin, every pairing plays each both ways."""
        return (number - 1) // (2 * len(self.pairings())) + 1 if self.round_robin else number

    def plan(self, number: int) -> Plan:
        def seed_for(use: object) -> bytes:
            return sha256(f"{self.seed}/{deal}/{use}".encode()).digest()

        deal = self.deal(number)
        if self.round_robin:
            pairings, (turn, is_swapped) = self.pairings(), divmod(number - 1, 2)
            seating = sorted(pairings[turn % len(pairings)], reverse=bool(is_swapped))
        else:
            seating = _seating(len(self.strategies), number - 1)
        bot_seeds = [int.from_bytes(seed_for(seat)[:8]) for seat in range(len(seating))]
        return Plan(number, seating, seed_for("table"), bot_seeds)


def forfeited(plan: Plan, forfeit: ForfeitReason) -> Outcome:
    """The outcome of a forfeit: no scores, and every other seat wins."""
    others = [seat for seat in range(len(plan.seating)) if seat != forfeit.seat]
    return Outcome(plan, others, [], forfeit)


def _unpickle(fields: bytes) -> Battle:
    loaded()  # in a new process, a game from a file does not exist until the file has run
    return Battle(*pickle.loads(fields))


def make_battle(
    game: AnyGame,
    specs: Sequence[str],
    settings: Mapping[str, str],
    seed: int,
    move_limit_s: float,
    round_robin: bool = False,
) -> Battle:
    """Check the number of strategies and the options. The runner loads the strategies."""
    if len(specs) < 2:
        raise Invalid("A battle needs two strategies or more; one may be named twice.")
    seats = 2 if round_robin else len(specs)
    if round_robin and not game.min_seats <= seats <= game.max_seats:
        raise Invalid(f"A round robin is played in pairs, and {game.title} is not for two.")
    if seats > game.max_seats >= 2 >= game.min_seats:
        span = " to ".join(map(str, sorted({game.min_seats, game.max_seats})))
        raise Invalid(f"{game.title} is for {span} players. --round-robin ranks any number.")
    defaults = {key: value for key, value in DEFAULT_SETTINGS.items() if key in option_types(game)}
    options = resolve_options(game, {**defaults, "seats": seats, **settings})
    if options["seats"] != seats:
        cause = "a round robin has two" if round_robin else f"there are {seats} strategies"
        raise Invalid(f"seats cannot be {options['seats']}: {cause}.")
    return Battle(game, list(specs), dict(settings), options, seed, move_limit_s, round_robin)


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
