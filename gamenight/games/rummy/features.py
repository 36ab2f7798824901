"""Describes in numbers the position that a discard leaves, as `master` sees it."""

from .cards import ACES, ALL_CARDS, BIT, Cards, mask_of, mask_points
from .counting import Knowledge
from .melds import Layout, layout_of, triples
from .messages import View

_KINGS = ACES << 12
_NOT_ACES, _NOT_KINGS = ALL_CARDS ^ ACES, ALL_CARDS ^ _KINGS


def completers(cards: int, wrap: bool) -> int:
    """Return every card that makes a meld with two of these cards."""
    middles = ALL_CARDS if wrap else _NOT_ACES
    above = (cards & _NOT_KINGS) << 1 | (cards & _KINGS) >> 12
    below = (cards & _NOT_ACES) >> 1 | (cards & ACES) << 12
    tops, bottoms = above & cards & middles, below & cards & middles
    runs = above & below & middles
    runs |= (tops & _NOT_KINGS) << 1 | (tops & _KINGS) >> 12
    runs |= (bottoms & _NOT_ACES) >> 1 | (bottoms & ACES) << 12
    twice = cards | cards << 52  # so that a shift by 13 turns the suits round
    a, b, c = twice >> 13, twice >> 26, twice >> 39
    return runs | (a & (b | c) | b & c) & ALL_CARDS


def neighbours(cards: int) -> int:
    """Return every card that has the rank of another among these, or is next to one in its suit."""
    twice = cards | cards << 52
    above = (cards & _NOT_KINGS) << 1 | (cards & _KINGS) >> 12
    below = (cards & _NOT_ACES) >> 1 | (cards & ACES) << 12
    return above | below | (twice >> 13 | twice >> 26 | twice >> 39) & ALL_CARDS


class Situation:
    """All that stays the same, whatever the seat does with its turn once it has picked up."""

    def __init__(self, view: View, seat: int, known: Knowledge, pile: Cards, drawn: int) -> None:
        rivals = [n for n in range(len(view.hand_sizes)) if n != seat and n not in view.retired]
        sizes = [view.hand_sizes[rival] for rival in rivals]
        self.wrap = view.options.wrap
        self.pile = mask_of(pile)
        self.rivals = len(rivals)
        self.stock = view.stock - bool(drawn)
        self.shortest = max(1, min(sizes))
        self.theirs = sum(known.held[rival] for rival in rivals)
        self.unseen = (known.recycled or known.unseen) & ~drawn
        if known.recycled:  # then whatever was not recycled is in someone's hand
            self.theirs |= known.unseen
        self.hidden = max(0, sum(sizes) - self.theirs.bit_count())
        # The chance that a rival has a particular unseen card.
        chance = self.hidden / max(1, self.unseen.bit_count())
        self.their_points = mask_points(self.theirs) + chance * mask_points(self.unseen)
        self.is_last_turn = not self.stock and (view.restocked or len(pile) < 2)

        self._bits = [BIT[card] for card in pile]
        self._wanted = completers(self.pile | self.theirs, self.wrap)
        # A rival would have used the first kind of card by now, and has shown no use for the next.
        refuted = self._wanted | layout_of(view.melds, self.wrap).fits
        self._possible = self.unseen & ~refuted
        self._likely = self._possible & ~neighbours(known.discarded)
        self._odds = min(1.0, self.hidden / max(1, self._possible.bit_count()))
        self._draw = 10 / max(5, self.unseen.bit_count())
        self._common = (
            self.rivals - 1,
            min(self.shortest, 12) / 5,
            self.shortest == 1,
            self.shortest == 2,
            self.hidden / 5 / self.rivals,
            self.their_points / 40 / self.rivals,
            self.stock / 20,
            view.restocked,
            (view.restocked or len(pile) < 4) / (1 + self.stock / 2),
            len(pile) / 8,
            (completers(self.theirs, self.wrap) & self.unseen).bit_count() / 4,
            self.shortest == 3,
            (self.theirs & ~neighbours(self.theirs)).bit_count() / 3 / self.rivals,
        )

    def features(self, hand: int, discard: int, layout: Layout) -> tuple[float, ...]:
        """Return the network's inputs, each scaled to about 1, for a hand after its discard."""
        wrap, unseen, fits = self.wrap, self.unseen, layout.fits
        pile, size = self.pile | discard, hand.bit_count()
        mine, theirs = hand | pile, self.theirs | pile
        outs, pile_outs = completers(hand, wrap), completers(mine, wrap)
        wanted = completers(theirs, wrap)
        callable_ = pile & (completers(pile, wrap) | fits)
        my_melds, their_melds = mine & pile_outs & ~callable_, theirs & wanted & ~callable_
        newly_wanted = wanted & self._possible
        odds, draw, likely, pile_points = self._odds, self._draw, self._likely, mask_points(pile)
        pairs = likely_pairs = 0
        for meld in triples(wrap)[discard]:
            if not meld & ~(self._possible | discard):
                pairs += 1
                likely_pairs += not meld & ~(likely | discard)
        paired, live_outs = hand & neighbours(hand), (outs & unseen).bit_count()
        return (
            *self._common,
            # The hand
            size / 5,
            size == 1,
            size == 2,
            size == 3,
            (hand ^ paired).bit_count() / 3,
            mask_points(paired) / 30,
            mask_points(hand) / 40,
            mask_points(hand & (outs | fits)) / 20,
            mask_points(hand & ~completers(mine | unseen, wrap) & ~layout.reach) / 20,
            mask_points(hand & layout.reach) / 10,
            # The cards to come
            draw * live_outs / 1.5,
            draw * live_outs * (size == 3),
            draw * mask_points(outs & unseen) / 10,
            draw * mask_points(outs & unseen & ~likely) / 10,
            draw * mask_points(pile_outs & unseen & ~outs) / 20,
            draw * (pile_outs & unseen & ~wanted).bit_count() * pile_points / 100,
            draw * mask_points(fits & unseen) / 10,
            draw * (fits & unseen).bit_count() / self.shortest,
            mask_points(fits & self.theirs) / 10,
            # What the pile offers this seat at its next turn
            mask_points(my_melds & pile) / 15,
            mask_points(my_melds & hand) / 15,
            self._depth(my_melds & pile) / 5,
            # What it offers the others
            mask_points(callable_) / 15,
            mask_points(their_melds) / 30,
            self._depth(their_melds & pile) / 5,
            draw * mask_points(wanted & unseen) / 20,
            draw * (wanted & unseen).bit_count() * pile_points / 150,
            odds * mask_points(newly_wanted) / 3,
            odds * mask_points(newly_wanted & likely) / 3,
            odds * newly_wanted.bit_count() * len(self._bits) / 3,
            odds * mask_points(fits & self._possible) / 3,
            odds * odds * pairs * mask_points(discard) / 2,
            odds * likely_pairs,
            mask_points(discard) / 10,
            pile_points / 60,
        )

    def _depth(self, cards: int) -> int:
        """Return how many cards someone takes, to reach the deepest of these."""
        if not cards:
            return 0
        at = next((at for at, bit in enumerate(self._bits) if bit & cards), len(self._bits))
        return len(self._bits) + 1 - at
