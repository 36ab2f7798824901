"""A rummy bot. Try it: gamenight battle --strategies examples/rummy_strategy.py:Thrifty,greedy"""

from collections.abc import Sequence

from gamenight.games.rummy import Card, Play, Strategy, View, points


class Thrifty(Strategy):
    """Takes all that it may from the pile, plays all that it can, and keeps its pairs."""

    def pick_up_cards(self, view: View, counts: Sequence[int]) -> int:
        return max(counts, default=0)  # 0 draws from the stock

    def play_cards(self, view: View, plays: Sequence[Play]) -> Play | None:
        return max(plays, key=lambda play: points(*play.cards))

    def discard(self, view: View, cards: Sequence[Card]) -> Card:
        ranks = [card[0] for card in cards]
        return min(cards, key=lambda card: (ranks.count(card[0]), points(card)))
