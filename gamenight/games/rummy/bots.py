"""Rummy's simple bots."""

from collections.abc import Sequence

from .cards import Card, mask_of, points
from .melds import can_meld
from .messages import Action, Play, View
from .strategy import Strategy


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
        held = mask_of(view.hand) if counts else 0
        for count in counts:
            taken = view.pile[-count:]
            if can_meld(taken[0], held | mask_of(taken), view.options.wrap):
                return count
        return 0

    def play_cards(self, view: View, plays: Sequence[Play]) -> Play | None:
        best = None
        for play in plays:
            is_wanted = play.meld is None and (not view.debt or view.debt in play.cards)
            if is_wanted and (best is None or points(*play.cards) > points(*best.cards)):
                best = play
        return best
