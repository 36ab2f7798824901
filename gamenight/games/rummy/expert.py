"""A bot that estimates each choice's value in points and takes the best."""

from collections.abc import Sequence

from .cards import ALL_CARDS, BIT, Card, cards_of, mask_of, mask_points, points
from .melds import Layout, layout_of, triples
from .messages import CallRummy, DealStarted, Discarded, Event, Play, Played, Took, View
from .strategy import Strategy

DRAW_VALUE = 4.0  # of an unknown card over none
CHANCE_PER_TURN = 0.03  # that one particular unseen card comes our way
PILE_CHANCE = 0.5  # that a card in the pile is still there at our next turn
MAX_TURNS = 8.0  # how many turns ahead it looks, at most
OPPONENT_WEIGHT = 1.0  # a point for an opponent against one for us


class Expert(Strategy):
    """Counts cards, lays off, calls rummy, and weighs a deep pick-up against being caught."""

    def __init__(self) -> None:
        self.held = 0  # cards that opponents were seen to take, and still have

    def on_game_event(self, event: Event) -> None:
        match event:
            case DealStarted():
                self.held = 0
            case Took() if event.seat != self.seat:
                self.held |= mask_of(event.cards)
            case Played():
                self.held &= ~mask_of(event.cards)
            case Discarded():
                self.held &= ~BIT[event.card]

    def call_rummy(self, view: View, calls: Sequence[CallRummy]) -> CallRummy:
        return max(calls, key=lambda call: points(*call.cards))

    def pick_up_cards(self, view: View, counts: Sequence[int]) -> int:
        if not counts:
            return 0
        evaluator, hand = Evaluator(view, self.seat, self.held), mask_of(view.hand)

        def value(count: int) -> float:
            if not count:
                return evaluator.rollout(evaluator.layout, hand, 0, spare=True) + DRAW_VALUE
            taken = view.pile[-count:]
            return evaluator.rollout(evaluator.layout, hand | mask_of(taken), BIT[taken[0]])

        return max((0, *counts), key=value)

    def play_cards(self, view: View, plays: Sequence[Play]) -> Play:
        if len(plays) == 1:
            return plays[0]
        evaluator, hand = Evaluator(view, self.seat, self.held), mask_of(view.hand)
        debt = BIT[view.debt] if view.debt else 0

        def value(play: Play) -> float:
            cards = mask_of(play.cards)
            layout = evaluator.layout.after(cards, play.meld)
            return mask_points(cards) + evaluator.rollout(layout, hand ^ cards, debt & ~cards)

        return max(plays, key=value)

    def discard(self, view: View, cards: Sequence[Card]) -> Card:
        evaluator, hand = Evaluator(view, self.seat, self.held), mask_of(cards)

        def value(card: Card) -> float:
            bit = BIT[card]
            return evaluator.hand_value(hand ^ bit) - OPPONENT_WEIGHT * evaluator.discard_cost(bit)

        return max(cards, key=value)


class Evaluator:
    """Estimates the value of hands and discards, from one view and the cards counted so far."""

    def __init__(self, view: View, seat: int, held: int) -> None:
        self.layout = layout_of(view.melds, view.options.wrap)
        self.triples = triples(view.options.wrap)
        self.pile = mask_of(view.pile)
        self.held = held
        self.unseen = ALL_CARDS & ~(sum(self.layout.masks) | self.pile | held | mask_of(view.hand))
        sizes = [
            size
            for other, size in enumerate(view.hand_sizes)
            if other != seat and other not in view.retired
        ]
        # The chance that an opponent has a particular unseen card.
        self.hidden = max(0, sum(sizes) - held.bit_count()) / max(1, self.unseen.bit_count())
        stock = view.stock + (0 if view.restocked else len(view.pile))
        self.turns = min(MAX_TURNS, stock / (len(sizes) + 1), 1.5 * min(sizes))
        # The chance of being caught with a card, rather than shedding it in time.
        self.risk = 1 / (1 + self.turns / 3)

    def rollout(self, layout: Layout, hand: int, debt: int, spare: bool = False) -> float:
        """Estimate the value of a hand that makes its best play until it has none.

        With `spare`, a card still to be drawn will be the discard.
        """
        score = 0
        while plays := layout.placements(hand) if spare else layout.plays(hand, debt):
            cards, meld = max(plays, key=lambda play: (play[0] & debt, mask_points(play[0])))
            score += mask_points(cards)
            layout, hand, debt = layout.after(cards, meld), hand ^ cards, debt & ~cards
        return score + self.hand_value(hand)

    def hand_value(self, hand: int) -> float:
        """Estimate the points of a hand's future melds, less the cost of being caught with it."""
        unseen_chance = CHANCE_PER_TURN * self.turns
        value = -self.risk * mask_points(hand)
        for card in cards_of(hand):
            bit, miss = BIT[card], 1.0
            for meld in self.triples[bit]:
                missing = meld & ~hand
                if missing.bit_count() > 1:
                    continue
                if missing & self.pile:
                    miss *= 1 - PILE_CHANCE
                elif missing & self.unseen:
                    miss *= 1 - unseen_chance
            value += (1 - miss) * (1 + self.risk) * mask_points(bit)
        return value

    def discard_cost(self, discard: int) -> float:
        """Estimate the points that opponents gain from a discard."""
        known = self.pile | self.held | discard
        cost = float(mask_points(discard)) if self.layout.accepting_melds(discard) else 0.0
        for meld in self.triples[discard]:
            missing = meld & ~known
            if missing & self.unseen == missing:
                cost += self.hidden ** missing.bit_count() * mask_points(meld)
        return cost
