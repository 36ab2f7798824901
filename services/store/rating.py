"""Updates the players' tallies and ratings from a game's result. No I/O."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from enum import Enum, IntEnum, auto
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from gamenight.core.model import Player, Result
from gamenight.core.sanitize import name_key

if TYPE_CHECKING:
    from openskill.models import PlackettLuce


class Kind(IntEnum):
    """What a row of the standings is kept by. The numbers are stored."""

    NAME = 0  # that someone typed, and nobody has verified
    BOT = 1  # a house bot's strategy
    PLAYER = 2  # an id


class PlayerKey(NamedTuple):
    """A row's key in the standings."""

    key: str
    kind: Kind

    @classmethod
    def of(cls, player: Player) -> "PlayerKey":
        # The game of someone whom a bot stood in for stays theirs: walking out avoids no loss.
        if player.bot and not player.id and player.name.startswith(f"{player.bot}-bot"):
            return cls(f"{player.bot}-bot", Kind.BOT)
        return cls(player.id, Kind.PLAYER) if player.id else cls(name_key(player.name), Kind.NAME)


class Tally(Struct):
    name: str = ""
    played: int = 0
    won: int = 0
    points: float = 0.0
    mu: float | None = None  # None until a game against someone
    sigma: float | None = None

    @property
    def rating(self) -> float | None:
        return None if self.mu is None or self.sigma is None else self.mu - 3 * self.sigma

    @property
    def skill(self) -> tuple[float, float]:
        """`mu` and `sigma`, or a newcomer's."""
        return (
            _model().mu if self.mu is None else self.mu,
            _model().sigma if self.sigma is None else self.sigma,
        )

    def since(self, old: "Tally") -> tuple[int, int, float, float, float]:
        """What has been added since it was `old`, in the form that `without` takes."""
        counts = self.played - old.played, self.won - old.won, self.points - old.points
        (mu, sigma), (old_mu, old_sigma) = self.skill, old.skill
        return *counts, mu - old_mu, sigma / old_sigma

    def without(
        self, played: int, won: int, points: float, mu_change: float, sigma_factor: float
    ) -> "Tally":
        counts = self.played - played, max(self.won - won, 0), self.points - points
        mu, sigma = self.mu and self.mu - mu_change, self.sigma and self.sigma / sigma_factor
        return Tally(self.name, *counts, mu, sigma)


def combined(*tallies: Tally) -> Tally:
    """One person's tallies as one. The rating is the one that rests on the most games."""
    main = max(tallies, key=lambda each: (each.mu is not None, each.played))
    played, won = sum(each.played for each in tallies), sum(each.won for each in tallies)
    return Tally(main.name, played, won, sum(each.points for each in tallies), main.mu, main.sigma)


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
    seats = [seat for seat, key in who.items() if key.kind is Kind.BOT or last[key] == seat]
    # Everyone left, or the operator or a fault ended it: only those who walked out have lost.
    is_undecided = result.forfeit and not result.winners
    if is_undecided:
        seats = [seat for seat in seats if seat in exits and len(last) > 1]
    sides: defaultdict[tuple[bool, Hashable], list[Tally]] = defaultdict(list)
    for seat in seats:
        tally, won = tallies[who[seat]], seat in result.winners
        tally.name = who[seat].key if who[seat].kind is Kind.BOT else players[seat].name
        tally.played += 1
        tally.won += won
        tally.points += result.scores[seat] if seat < len(result.scores) else 0
        lost = not won if result.winners else seat in exits
        sides[lost, teams[seat] if teams else seat].append(tally)
    if len(sides) > 1 and len(last) > 1 and not is_undecided:
        _rate(list(sides.values()), [int(lost) for lost, _ in sides])


@cache
def _model() -> "PlackettLuce":
    from openskill.models import PlackettLuce  # on first use: most processes rate no game

    return PlackettLuce()


def _rate(sides: list[list[Tally]], ranks: list[float]) -> None:
    before = [[_model().rating(tally.mu, tally.sigma) for tally in side] for side in sides]
    start = [[(rating.mu, rating.sigma) for rating in side] for side in before]
    after = _model().rate(before, ranks=ranks)
    for side, old_side, new_side in zip(sides, start, after, strict=True):
        for tally, (mu, sigma), new in zip(side, old_side, new_side, strict=True):
            # As changes, since one bot may have had several seats.
            tally.mu = (mu if tally.mu is None else tally.mu) + new.mu - mu
            tally.sigma = (sigma if tally.sigma is None else tally.sigma) * new.sigma / sigma
