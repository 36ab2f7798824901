"""The base class for rummy bots."""

from abc import abstractmethod
from collections.abc import Sequence

from gamenight import Bot

from .cards import Card, mask_of, points
from .melds import layout_of
from .messages import Action, CallRummy, Discard, Draw, Event, Play, Take, View


class Strategy(Bot[Action, View, Event]):
    """A rummy bot. Each decision gets the seat's view and its legal choices, and returns one.

    One instance plays one game. It has `self.seat`, and `self.random` for anything left to chance.
    """

    @abstractmethod
    def pick_up_cards(self, view: View, counts: Sequence[int]) -> int:
        """Return how many to take from the pile, or 0 to draw. `counts` rises, and may be empty."""

    @abstractmethod
    def play_cards(self, view: View, plays: Sequence[Play]) -> Play | None:
        """Return a play, or None to go on to the discard. Called again while a play is possible.

        If it stops with `view.debt` unpaid, the best-scoring play with that card is made for it.
        """

    @abstractmethod
    def discard(self, view: View, cards: Sequence[Card]) -> Card:
        """Return the card to discard, which ends the turn."""

    def on_game_event(self, event: Event) -> None:
        """Receive each event that the seat is sent, in order, including those of its own moves."""

    def call_rummy(self, view: View, calls: Sequence[CallRummy]) -> CallRummy | None:
        """Return cards to claim from the pile, or None. Called in any turn that has such cards."""
        return None

    def on_event(self, event: Event) -> None:
        self.on_game_event(event)

    def move(self, view: View, moves: Sequence[Action]) -> Action | None:
        if view.phase == "TURN_START":
            calls, counts = [], []
            for move in moves:
                if type(move) is Take:
                    counts.append(move.count)
                elif type(move) is CallRummy:
                    calls.append(move)
            call = self.call_rummy(view, calls) if calls else None
            if call or view.turn != self.seat:
                return call
            count = self.pick_up_cards(view, counts)
            return Take(count) if count else Draw()

        plays = []  # in a loop, which is quicker than a comprehension for so few moves
        for move in moves:
            if type(move) is Play:
                plays.append(move)
        if plays and (play := self.play_cards(view, plays)):
            return play
        if view.debt:
            return _best_payment(view.debt, plays)
        return Discard(self.discard(view, view.hand))

    def pause_s(self, view: View) -> float:
        if view.discarder is None:
            return 1.0
        if not layout_of(view.melds, view.options.wrap).placements(mask_of(view.pile)):
            return 2.0
        # People get the first chance to call, then other bots, before a pick-up ends it.
        return 6.0 if view.turn == self.seat else 5.0


def _best_payment(debt: Card, plays: Sequence[Play]) -> Play:
    paying = [play for play in plays if debt in play.cards]
    return max(paying, key=lambda play: points(*play.cards))
