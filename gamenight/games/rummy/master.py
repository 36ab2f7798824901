"""A bot that plans its whole turn and judges the end of it by a network.

`scripts/train_rummy_master.py` learned the network's weights, from games between bots.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from math import erf, sqrt
from operator import mul
from typing import NamedTuple

from .cards import BIT, Card, cards_of, mask_of, mask_points, points
from .counting import CardCounter, Knowledge
from .features import Situation, completers
from .melds import Layout, Placement, layout_of
from .messages import CallRummy, Event, Play, View
from .strategy import Strategy

# The search is bounded by counts, so that a busy machine changes no move.
BEAM_WIDTH = 6  # sequences of plays that are carried on, at each length
MAX_PLANS = 6  # that are judged, once it has picked up
MAX_PLANS_AHEAD = 2  # for each pick-up that it weighs
MAX_TAKES = 8

POINTS_PER_DEAL = 90  # that the leader gains, to guess how many deals are left
SPREAD_PER_DEAL = 70  # the standard deviation of a lead over one deal
MIN_SPREAD = 15

# How far the seat's lead will move by the end of the deal: the mean, and the standard deviation.
Forecast = tuple[float, float]


class Plan(NamedTuple):
    """Some plays in a row, and what they leave."""

    points: int
    hand: int
    layout: Layout
    debt: int
    first: Placement | None


class Choice(NamedTuple):
    """A way to end a turn."""

    value: float  # the chance of winning the game
    plan: Plan
    discard: Card


class Master(Strategy):
    """Tries each pick-up, play and discard, and stays in a deal that going out would lose."""

    effort = 100  # divided by the size of its hand, the draws of each kind that it imagines

    def __init__(self) -> None:
        self.counter = CardCounter()

    def on_game_event(self, event: Event) -> None:
        self.counter.on_event(event)

    def call_rummy(self, view: View, calls: Sequence[CallRummy]) -> CallRummy:
        return max(calls, key=lambda call: points(*call.cards))

    def pick_up_cards(self, view: View, counts: Sequence[int]) -> int:
        if not counts:
            return 0
        known, hand = self.counter.knowledge(view, self.seat), mask_of(view.hand)

        def value(count: int, drawn: int = 0) -> float:
            left, taken = view.pile[: len(view.pile) - count], view.pile[len(view.pile) - count :]
            situation = Situation(view, self.seat, known, left, drawn)
            debt = BIT[taken[0]] if taken else 0
            plans = _plans(view, hand | drawn | mask_of(taken), debt)
            return self._best(view, situation, plans[:MAX_PLANS_AHEAD]).value

        values = {count: value(count) for count in counts[-MAX_TAKES:]}
        values[0] = sum(odds * value(0, BIT[card]) for card, odds in self._draws(view, known))
        return max(values, key=values.__getitem__)

    def play_cards(self, view: View, plays: Sequence[Play]) -> Play | None:
        plans = _plans(view, mask_of(view.hand), BIT[view.debt] if view.debt else 0)
        first = self._best(view, self._situation(view), plans[:MAX_PLANS]).plan.first
        return next((play for play in plays if (mask_of(play.cards), play.meld) == first), None)

    def discard(self, view: View, cards: Sequence[Card]) -> Card:
        plan = Plan(0, mask_of(cards), layout_of(view.melds, view.options.wrap), 0, None)
        return self._best(view, self._situation(view), [plan]).discard

    def predict(self, positions: list[tuple[float, ...]]) -> list[Forecast]:
        """Run the network on each position's features."""
        units, (gains, spreads), (gain, spread) = _network()
        layers = (
            [max(0.0, sum(map(mul, weights, position), bias)) for weights, bias in units]
            for position in positions
        )
        return [
            (sum(map(mul, gains, layer), gain), sum(map(mul, spreads, layer), spread))
            for layer in layers
        ]

    def _situation(self, view: View) -> Situation:
        return Situation(view, self.seat, self.counter.knowledge(view, self.seat), view.pile, 0)

    def _draws(self, view: View, known: Knowledge) -> Iterator[tuple[Card, float]]:
        """Sample the cards that could be played, and the rest. Yield each with its weight."""
        stock, wrap = known.recycled or known.unseen, view.options.wrap
        playable = completers(mask_of(view.hand + view.pile), wrap)
        playable |= layout_of(view.melds, wrap).fits
        for kind in cards_of(stock & playable), cards_of(stock & ~playable):
            count = min(len(kind), max(2, self.effort // len(view.hand)))
            for card in self.random.sample(kind, count):
                yield card, len(kind) / count / stock.bit_count()

    def _best(self, view: View, situation: Situation, plans: Sequence[Plan]) -> Choice:
        scores = [total + played for total, played in zip(view.totals, view.played, strict=True)]
        rival = max(s for n, s in enumerate(scores) if n != self.seat and n not in view.retired)
        lead, later = scores[self.seat] - rival, _deals_left(view, max(scores)) * SPREAD_PER_DEAL**2

        def chance(gain: float, spread: float) -> float:
            margin = lead + gain
            # The second term keeps it playing for points when the game is as good as decided.
            return (1 + erf(margin / sqrt(2 * (spread**2 + later)))) / 2 + margin / 5000

        choices, open_ended, positions = [], [], []
        for plan in plans:
            for card in cards_of(plan.hand):
                kept = plan.hand ^ BIT[card]
                if kept and not situation.is_last_turn:
                    open_ended.append((plan, card))
                    positions.append(situation.features(kept, BIT[card], plan.layout))
                else:
                    gain = situation.their_points / situation.rivals - mask_points(kept)
                    value = chance(plan.points + gain, 1 + 3 * sqrt(situation.hidden))
                    choices.append(Choice(value, plan, card))
        for (plan, card), (gain, spread) in zip(open_ended, self.predict(positions), strict=True):
            choices.append(Choice(chance(plan.points + gain, max(MIN_SPREAD, spread)), plan, card))
        return max(choices, key=lambda choice: choice.value)


def _plans(view: View, hand: int, debt: int) -> list[Plan]:
    """Return ways to play from a hand that pay any debt, the highest scoring first."""
    beam = [Plan(0, hand, layout_of(view.melds, view.options.wrap), debt, None)]
    found = {hand: beam[0]}
    while beam:
        longer = []
        for plan in beam:
            for cards, meld in plan.layout.plays(plan.hand, plan.debt):
                if (rest := plan.hand ^ cards) not in found:
                    score, layout = plan.points + mask_points(cards), plan.layout.after(cards, meld)
                    first = plan.first or (cards, meld)
                    found[rest] = Plan(score, rest, layout, plan.debt & rest, first)
                    longer.append(found[rest])
        beam = sorted(longer, key=lambda plan: (plan.debt, -plan.points))[:BEAM_WIDTH]
    return sorted((plan for plan in found.values() if not plan.debt), key=lambda plan: -plan.points)


def _deals_left(view: View, best_score: int) -> float:
    by_points = max(0, view.options.target - best_score) / POINTS_PER_DEAL
    return min(view.options.deals - view.deal, by_points)


@cache
def _network() -> tuple[list[tuple[list[float], float]], list[list[float]], list[float]]:
    """Load each hidden unit's weights and bias, the two outputs' weights, and their offsets."""
    network = json.loads(files(__package__).joinpath("data/master.json").read_text())
    units = [(weights, bias) for *weights, bias in network["units"]]
    return units, network["outputs"], network["offsets"]
