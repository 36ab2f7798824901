"""The simple strategies."""

from collections.abc import Sequence

from .cards import BIT, Card, mask_of, points
from .melds import triples
from .strategy import Strategy
from .wire import Action, Play, View


class Nop(Strategy):
    """Draws from the stock, never plays, and discards at random."""

    def pick_up_cards(self, view: View, counts: Sequence[int]) -> int:
        return 0

    def play_cards(self, view: View, plays: Sequence[Play]) -> Play | None:
        return None

    def discard(self, view: View, cards: Sequence[Card]) -> Card:
        return self.random.choice(cards)


class Random(Nop):
    """Makes any legal move. Unlike `RandomBot`, it leaves people time to call rummy."""

    def move(self, view: View, moves: Sequence[Action]) -> Action | None:
        return self.random.choice(moves)


class Greedy(Nop):
    """Takes the shallowest pile card that gives a meld, and plays every meld. It never lays off."""

    def pick_up_cards(self, view: View, counts: Sequence[int]) -> int:
        for count in counts:
            hand = mask_of(view.hand + view.pile[-count:])
            for meld in triples(view.options.wrap)[BIT[view.pile[-count]]]:
                if meld & hand == meld and meld != hand:
                    return count
        return 0

    def play_cards(self, view: View, plays: Sequence[Play]) -> Play | None:
        melds = [
            play
            for play in plays
            if play.meld is None and (not view.debt or view.debt in play.cards)
        ]
        return max(melds, key=lambda play: points(*play.cards), default=None)
