"""Finds melds and lay-offs. Sets of cards are bit masks here."""

from functools import cache, lru_cache, reduce
from itertools import combinations
from operator import or_

from .cards import (
    ACES,
    ALL_CARDS,
    BIT,
    DECK,
    HEARTS,
    RANKS,
    SPADES,
    SUIT_MASKS,
    SUITS,
    Card,
    Cards,
    cards_of,
    mask_of,
)

# Cards, and the index of the meld that they are laid off on: None for a new meld.
Placement = tuple[int, int | None]

_ENDS = ACES | ACES << 12  # aces and kings
_TWO_SUITS = SPADES | HEARTS


@cache
def all_melds(wrap: bool) -> dict[int, Cards]:
    """Map every possible meld's mask to its cards, in the order that they lie on the table."""
    melds: dict[int, Cards] = {}
    for rank in RANKS:
        four = [rank + suit for suit in SUITS]
        for cards in (*combinations(four, 3), tuple(four)):
            melds[mask_of(cards)] = cards
    ranks = RANKS + (RANKS if wrap else "A")
    for suit in SUITS:
        for first in range(13):
            for end in range(first + 3, min(first + 13, len(ranks)) + 1):
                run = tuple(rank + suit for rank in ranks[first:end])
                melds.setdefault(mask_of(run), run)
    return melds


def in_order(cards: int, wrap: bool) -> Cards:
    return all_melds(wrap).get(cards) or cards_of(cards)


@cache
def triples(wrap: bool) -> dict[int, list[int]]:
    """Map each card to the three-card melds that contain it. Any longer meld contains one."""
    threes = [meld for meld in all_melds(wrap) if meld.bit_count() == 3]
    return {bit: [meld for meld in threes if meld & bit] for bit in BIT.values()}


# Each card, with all that can share a three-card meld with it.
_NEAR = {bit: reduce(or_, melds) for bit, melds in triples(True).items()}


@cache
def _meld_index(wrap: bool) -> dict[str, tuple[int, int, set[int]]]:
    """Map each card to its bit, its neighbours, and each subset of those that melds it."""
    found = {}
    for card, bit in BIT.items():
        choices = set(triples(wrap)[bit])
        for other in cards_of(_NEAR[bit]):
            choices |= {choice | BIT[other] for choice in choices}
        found[card] = bit, _NEAR[bit], choices
    return found


def can_meld(card: Card, hand: int, wrap: bool) -> bool:
    """Whether a hand can make a new meld with one of its cards, and keep a card to discard."""
    _, near, choices = _meld_index(wrap)[card]
    return hand & near in choices and hand.bit_count() > 3


def melds_in(cards: int, wrap: bool) -> list[Placement]:
    """Return every new meld among some cards, including those that overlap."""
    found: list[Placement] = []
    # A run has three cards in a row, or else an ace beside its king.
    if hints := cards & (cards >> 1 & cards >> 2 | cards >> 12 & ACES):
        linked = cards & (cards << 1 | cards >> 1 | _ENDS)  # fewer distinct masks to cache
        for suit in SUIT_MASKS:
            if hints & suit:
                found += _melds_among(linked & suit, suit, wrap)
    # Of three cards of a rank, two have the same colour, and so meet when the deck is folded.
    low, high = cards & _TWO_SUITS, cards >> 26
    both = low & high
    if not both:
        return found
    either = low | high
    thrice = both & either >> 13 | either & both >> 13
    while thrice:
        rank = thrice.bit_length() - 1
        thrice, group = thrice ^ 1 << rank, ACES << rank
        found += _melds_among(cards & group, group, wrap)
    return found


@cache
def _melds_among(cards: int, group: int, wrap: bool) -> list[Placement]:
    return [(meld, None) for meld in _melds_of(group, wrap) if meld & cards == meld]


@cache
def _melds_of(group: int, wrap: bool) -> list[int]:
    """Return the melds within one suit or one rank."""
    return [meld for meld in all_melds(wrap) if meld & group == meld]


@cache
def _layoffs(meld: int, wrap: bool) -> tuple[Cards, list[int], int, int]:
    """Return a meld's cards, its lay-offs, the cards that fit alone, and all those in lay-offs.

    A lay-off is a card that fits, or that and the next beyond it: three would be a meld anyway.
    """

    melds = all_melds(wrap)

    def fitting(cards: int) -> list[int]:
        return [bit for bit in BIT.values() if cards | bit in melds and not cards & bit]

    singles = fitting(meld)
    pairs = [near | far for near in singles for far in fitting(meld | near) if far not in singles]
    layoffs = singles + pairs
    return melds[meld], layoffs, sum(singles), reduce(or_, layoffs, 0)


class Layout:
    """The melds on the table. It is immutable: `after` returns the layout that follows a play."""

    __slots__ = ("fits", "layoffs", "masks", "melds", "reach", "wrap")

    def __init__(self, masks: tuple[int, ...], wrap: bool) -> None:
        self.masks: tuple[int, ...] = ()
        self.wrap = wrap
        self.melds: tuple[Cards, ...] = ()
        self.layoffs: list[Placement] = []
        self.fits = 0  # every card that is a lay-off by itself
        self.reach = 0  # every card in `layoffs`
        for mask in masks:
            self._add(mask)

    def after(self, cards: int, index: int | None) -> "Layout":
        masks = self.masks
        if index is not None:
            return Layout((*masks[:index], masks[index] | cards, *masks[index + 1 :]), self.wrap)
        layout = Layout((), self.wrap)
        layout.masks, layout.melds, layout.layoffs = masks, self.melds, [*self.layoffs]
        layout.fits, layout.reach = self.fits, self.reach
        layout._add(cards)
        return layout

    def _add(self, meld: int) -> None:
        """Add a meld to a layout that is still being built."""
        cards, layoffs, fits, reach = _layoffs(meld, self.wrap)
        index = len(self.masks)
        for layoff in layoffs:
            self.layoffs.append((layoff, index))
        self.masks += (meld,)
        self.melds += (cards,)
        self.fits |= fits
        self.reach |= reach

    def accepting_melds(self, cards: int) -> list[int]:
        """Return the indexes of the melds that all of these cards fit, sets first."""
        melds = all_melds(self.wrap)
        found = [index for index, mask in enumerate(self.masks) if mask | cards in melds]
        return sorted(found, key=lambda index: self.melds[index][0][0] != self.melds[index][1][0])

    def placements(self, cards: int) -> list[Placement]:
        """Return the new melds and the lay-offs among some cards."""
        found = melds_in(cards, self.wrap)
        if cards & self.fits:
            missing = ALL_CARDS ^ cards
            for layoff in self.layoffs:
                if not layoff[0] & missing:
                    found.append(layoff)
        return found

    def can_pay(self, debt: int, hand: int) -> bool:
        """Whether the owed card can be played from a hand, with a card left over to discard."""
        if debt & self.fits:
            return hand != debt
        if can_meld(DECK[debt.bit_length() - 1], hand, self.wrap):
            return True
        if debt & self.reach and hand & self.fits:
            for cards, _ in self.layoffs:
                if cards & debt and cards & hand == cards and cards != hand:
                    return True
        return False

    def plays(self, hand: int, debt: int) -> list[Placement]:
        """Return the placements that keep a card to discard, and leave any debt payable."""
        plays = []
        for cards, index in self.placements(hand):
            rest = hand ^ cards
            # A play removes no lay-off, so the next layout is built only if it may add one.
            if rest and (
                not debt & rest
                or self.can_pay(debt, rest)
                or self.after(cards, index).can_pay(debt, rest)
            ):
                plays.append((cards, index))
        return plays

    def takes(self, hand: int, pile: Cards) -> list[int]:
        """Return each number of cards that a hand may take from the pile."""
        counts, reach, meld_index = [], self.reach, _meld_index(self.wrap)
        for count, card in enumerate(pile[::-1], 1):
            bit, near, choices = meld_index[card]
            hand |= bit
            # The first test is `can_meld`, without the cost of a call for each card.
            if (hand & near in choices and hand.bit_count() > 3) or (
                bit & reach and self.can_pay(bit, hand)
            ):
                counts.append(count)
        return counts


@lru_cache(maxsize=256)
def layout_of(melds: tuple[Cards, ...], wrap: bool) -> Layout:
    """Build the layout of the melds that a view shows."""
    return Layout(tuple(map(mask_of, melds)), wrap)
