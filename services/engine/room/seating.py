"""Who plays at which table, and what each place is worth. No I/O."""

from collections.abc import Sequence

from gamenight.errors import Conflict, Invalid
from gamenight.rules.game import AnyGame

PLACE_POINTS = {1: 3, 2: 2, 3: 1}
DRAW_POINTS = 1


def deal_seats(
    game: AnyGame, seats: int, bots: int, split: bool, line: Sequence[str], order: Sequence[str]
) -> list[list[str]]:
    """Seat the first in `line` at even tables of at most `seats`, each in the `order` of turns."""
    most, least = seats - bots, max(game.min_seats - bots, 1)
    if most < 1:
        raise Invalid(f"That many bots would leave no seat for a person: there are {seats}.")
    if len(line) < least:
        advice = " Add a bot, or wait for more." if game.bots else ""
        raise Conflict(
            f"{game.title} takes {game.min_seats} player{'s' * (game.min_seats > 1)}, "
            f"and there {'is' if len(line) + bots == 1 else 'are'} {len(line) + bots}.{advice}"
        )
    tables = min(-(-len(line) // most), len(line) // least) if split else 1
    chosen = set(line[: tables * most])
    seated = [player for player in order if player in chosen]
    return [seated[number::tables] for number in range(tables)]


def points_for(places: Sequence[int], winners: Sequence[int]) -> list[int]:
    """Each seat's points. Whoever is last gets none, unless all have won together."""
    last = max(places)
    if last == 1:
        return [PLACE_POINTS[1] if winners else DRAW_POINTS] * len(places)
    if not winners:  # a draw, but for those who walked out
        return [DRAW_POINTS if place == 1 else 0 for place in places]
    return [0 if place == last else PLACE_POINTS.get(place, 0) for place in places]
