"""The strongest built-in bot, which plans its whole turn and judges the end of it by a network.

`scripts/train_rummy_master.py` learned the network's weights, from games between bots.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import erf, sqrt
from operator import mul
from statistics import fmean
from typing import NamedTuple

from .cards import BIT, Card, cards_of, mask_of, mask_points, points
from .counting import CardCounter, Knowledge
from .features import Situation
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

    max_draws = 40  # unseen cards that it imagines drawing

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
        values[0] = fmean(value(0, BIT[card]) for card in self._draws(known))
        return max(values, key=values.__getitem__)

    def play_cards(self, view: View, plays: Sequence[Play]) -> Play | None:
        plans = _plans(view, mask_of(view.hand), BIT[view.debt] if view.debt else 0)
        first = self._best(view, self._situation(view), plans[:MAX_PLANS]).plan.first
        return next((play for play in plays if (mask_of(play.cards), play.meld) == first), None)

    def discard(self, view: View, cards: Sequence[Card]) -> Card:
        plan = Plan(0, mask_of(cards), layout_of(view.melds, view.options.wrap), 0, None)
        return self._best(view, self._situation(view), [plan]).discard

    def predict(self, positions: list[tuple[float, ...]]) -> list[float]:
        """Return how far each position will move the seat's lead, by the end of the deal."""
        units, offset = _network()
        return [
            offset + sum(out * max(0.0, sum(map(mul, ins, each), bias)) for ins, bias, out in units)
            for each in positions
        ]

    def _situation(self, view: View) -> Situation:
        return Situation(view, self.seat, self.counter.knowledge(view, self.seat), view.pile, 0)

    def _draws(self, known: Knowledge) -> Sequence[Card]:
        cards = cards_of(known.recycled or known.unseen)
        return self.random.sample(cards, self.max_draws) if len(cards) > self.max_draws else cards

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
        for (plan, card), gain in zip(open_ended, self.predict(positions), strict=True):
            spread = _spread(situation, plan.hand.bit_count() - 1)
            choices.append(Choice(chance(plan.points + gain, spread), plan, card))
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


def _spread(situation: Situation, hand_size: int) -> float:
    """Return the standard deviation of the network's error: less, when the deal may soon end."""
    return 30 + 6 * min(situation.shortest, hand_size, 5)


@cache
def _network() -> tuple[list[tuple[list[float], float, float]], float]:
    """Load one hidden layer: each unit's input weights, bias and output weight; and an offset."""
    weights = json.loads(files(__package__).joinpath("data/master.json").read_text())
    return [(ins, bias, out) for *ins, bias, out in weights["units"]], weights["offset"]
