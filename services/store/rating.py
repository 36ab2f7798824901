"""Updates the players' tallies and ratings from a game's result. No I/O."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct
from openskill.models import PlackettLuce

from gamenight.core.model import Player, Result
from gamenight.core.sanitize import name_key

_MODEL = PlackettLuce()


class PlayerKey(NamedTuple):
    """A player's key in the standings: a person's name, or a house bot's strategy."""

    key: str
    is_bot: bool

    @classmethod
    def of(cls, player: Player) -> "PlayerKey":
        # The game of someone whom a bot stood in for stays theirs: walking out avoids no loss.
        if player.bot and player.name.startswith(f"{player.bot}-bot"):
            return cls(f"{player.bot}-bot", True)
        return cls(name_key(player.name), False)


class Tally(Struct):
    name: str = ""
    played: int = 0
    won: int = 0
    points: float = 0.0
    mu: float | None = None  # None until a game against someone
    sigma: float | None = None


class Exit(Enum):
    """How a player left a table before its game was over."""

    WITHDREW = auto()  # before it began for them
    WALKED_OUT = auto()  # by choice, by absence, by the clock or by being removed


def add_result(
    tallies: Mapping[PlayerKey, Tally],
    players: Sequence[Player],
    result: Result,
    teams: Sequence[Hashable],
    exits: Mapping[int, Exit],
) -> None:
    """Update the tallies of those for whom the game counts."""
    who = {
        seat: PlayerKey.of(player)
        for seat, player in enumerate(players)
        if exits.get(seat) is not Exit.WITHDREW
    }
    # Someone who left and sat down again has several seats, and the last one counts.
    last = {key: seat for seat, key in who.items()}
    seats = [seat for seat, key in who.items() if key.is_bot or last[key] == seat]
    # Everyone left, or the operator or a fault ended it: only those who walked out have lost.
    is_undecided = result.forfeit and not result.winners
    if is_undecided:
        seats = [seat for seat in seats if seat in exits and len(last) > 1]
    sides: defaultdict[tuple[bool, Hashable], list[Tally]] = defaultdict(list)
    for seat in seats:
        tally, won = tallies[who[seat]], seat in result.winners
        tally.name = who[seat].key if who[seat].is_bot else players[seat].name
        tally.played += 1
        tally.won += won
        tally.points += result.scores[seat] if seat < len(result.scores) else 0
        lost = not won if result.winners else seat in exits
        sides[lost, teams[seat] if teams else seat].append(tally)
    if len(sides) > 1 and len(last) > 1 and not is_undecided:
        _rate(list(sides.values()), [int(lost) for lost, _ in sides])


def _rate(sides: list[list[Tally]], ranks: list[float]) -> None:
    before = [[_MODEL.rating(tally.mu, tally.sigma) for tally in side] for side in sides]
    start = [[(rating.mu, rating.sigma) for rating in side] for side in before]
    after = _MODEL.rate(before, ranks=ranks)
    for side, old_side, new_side in zip(sides, start, after, strict=True):
        for tally, (mu, sigma), new in zip(side, old_side, new_side, strict=True):
            # As changes, since one bot may have had several seats.
            tally.mu = (mu if tally.mu is None else tally.mu) + new.mu - mu
            tally.sigma = (sigma if tally.sigma is None else tally.sigma) * new.sigma / sigma
