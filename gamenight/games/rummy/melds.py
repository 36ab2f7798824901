"""What is a meld, and what can be played beside the melds on the table. Cards are masks here."""

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations
from operator import or_

from .cards import BIT, RANKS, SUIT_MASKS, SUITS, Card, Cards, cards_of, mask_of

# Cards, and the index of the meld that they are laid off on: None for a new meld.
Placing = tuple[int, int | None]

_SETS = {
    rank: [
        tuple(rank + suit for suit in suits)
        for size in (3, 4)
        for suits in combinations(SUITS, size)
    ]
    for rank in RANKS
}
_SET_MASKS = [[mask_of(cards) for cards in _SETS[rank]] for rank in RANKS]


@cache
def all_melds(wrap: bool) -> dict[int, Cards]:
    """Every meld there is, with its cards in the order that they lie."""
    melds = {mask_of(cards): cards for sets in _SETS.values() for cards in sets}
    ranks = RANKS + (RANKS if wrap else "A")
    for suit in SUITS:
        for first in range(13):
            for end in range(first + 3, min(first + 13, len(ranks)) + 1):
                run = tuple(rank + suit for rank in ranks[first:end])
                melds.setdefault(mask_of(run), run)
    return melds


@cache
def triples(wrap: bool) -> dict[int, list[int]]:
    """The three-card melds that each card is in. Any longer meld holds one of them."""
    threes = [meld for meld in all_melds(wrap) if meld.bit_count() == 3]
    return {bit: [meld for meld in threes if meld & bit] for bit in BIT.values()}


# Each card, with all that can share a three-card meld with it.
_NEAR = {bit: reduce(or_, melds) for bit, melds in triples(True).items()}


def melds_in(cards: int, wrap: bool) -> list[int]:
    """Every meld among some cards, overlapping ones too."""
    found: list[int] = []
    for suit in SUIT_MASKS:
        in_suit = cards & suit
        if in_suit.bit_count() >= 3:
            found += _runs_in(in_suit, wrap)
    a, b, c, d = cards, cards >> 13, cards >> 26, cards >> 39
    thrice = (a & b & (c | d) | c & d & (a | b)) & 0x1FFF
    while thrice:
        rank = thrice.bit_length() - 1
        thrice ^= 1 << rank
        found += [meld for meld in _SET_MASKS[rank] if meld & cards == meld]
    return found


@cache
def _runs_in(cards: int, wrap: bool) -> tuple[int, ...]:
    return tuple(meld for meld in all_melds(wrap) if meld & cards == meld)


@cache
def _layoffs(meld: int, wrap: bool) -> tuple[int, ...]:
    """A card that fits, or that and the next beyond it. Three in a row would be a meld anyway."""

    def fitting(cards: int) -> list[int]:
        return [bit for bit in BIT.values() if not cards & bit and cards | bit in all_melds(wrap)]

    singles = fitting(meld)
    pairs = [near | far for near in singles for far in fitting(meld | near) if far not in singles]
    return (*singles, *pairs)


class Layout:
    """The melds on the table. It never changes: `after` makes the next one."""

    __slots__ = ("layoffs", "masks", "melds", "reach", "wrap")

    def __init__(self, masks: tuple[int, ...], wrap: bool) -> None:
        self.masks = masks
        self.wrap = wrap
        spelled = all_melds(wrap)
        self.melds = tuple([spelled[mask] for mask in masks])
        self.layoffs = [
            (cards, index) for index, mask in enumerate(masks) for cards in _layoffs(mask, wrap)
        ]
        self.reach = 0  # every card in `layoffs`
        for cards, _ in self.layoffs:
            self.reach |= cards

    def after(self, cards: int, index: int | None) -> "Layout":
        masks = self.masks
        if index is None:
            return Layout((*masks, cards), self.wrap)
        return Layout((*masks[:index], masks[index] | cards, *masks[index + 1 :]), self.wrap)

    def in_order(self, cards: int) -> Cards:
        return all_melds(self.wrap).get(cards) or cards_of(cards)

    def homes(self, cards: int) -> list[int]:
        """The melds that would take all of these cards, sets first."""
        melds = all_melds(self.wrap)
        found = [index for index, mask in enumerate(self.masks) if mask | cards in melds]
        return sorted(found, key=lambda index: self.melds[index][0][0] != self.melds[index][1][0])

    def placings(self, cards: int) -> list[Placing]:
        """The new melds and lay-offs among some cards."""
        found: list[Placing] = []
        for meld in melds_in(cards, self.wrap):
            found.append((meld, None))
        if cards & self.reach:
            found += [layoff for layoff in self.layoffs if layoff[0] & cards == layoff[0]]
        return found

    def can_pay(self, debt: int, hand: int) -> bool:
        """Whether one card of a hand can be played, with a card left over to discard."""
        if hand.bit_count() > 3:
            for meld in triples(self.wrap)[debt]:
                if meld & hand == meld:
                    return True
        return bool(debt & self.reach) and any(
            cards & debt and cards & hand == cards and cards != hand for cards, _ in self.layoffs
        )

    def plays(self, hand: int, debt: int) -> list[Placing]:
        """The placings that keep a card to discard, and leave the debt, if any, payable."""
        return [
            (cards, index)
            for cards, index in self.placings(hand)
            if cards != hand
            and (not debt & ~cards or self.after(cards, index).can_pay(debt, hand ^ cards))
        ]

    def takes(self, hand: int, pile: Sequence[Card]) -> list[int]:
        """How many cards a hand may take from the pile."""
        counts = []
        for count, card in enumerate(reversed(pile), 1):
            bit = BIT[card]
            hand |= bit
            # Most cards fail this first test, which is much the cheaper.
            hopeful = bit & self.reach or (hand & _NEAR[bit]).bit_count() >= 3
            if hopeful and self.can_pay(bit, hand):
                counts.append(count)
        return counts


@lru_cache(maxsize=256)
def layout_of(melds: tuple[Cards, ...], wrap: bool) -> Layout:
    """The layout that a view shows."""
    return Layout(tuple(map(mask_of, melds)), wrap)
