"""Playing cards. A card is its rank and suit, as `3h` or `Tc`; a set of cards is a bit mask."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
Card = str
Cards = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "shcd"  # black and red in turn, so that a sorted hand is easy to read
DECK: Cards = tuple(rank + suit for suit in SUITS for rank in RANKS)

BIT = {card: 1 << index for index, card in enumerate(DECK)}
ALL_CARDS = (1 << 52) - 1
SUIT_MASKS = SPADES, HEARTS, CLUBS, DIAMONDS = tuple(0x1FFF << 13 * suit for suit in range(4))


def mask_of(cards: Iterable[Card]) -> int:
    mask = 0
    for card in cards:
        mask |= BIT[card]
    return mask


def make_lister(items: Sequence[T]) -> Callable[[int], tuple[T, ...]]:
    """Return a function that lists a mask's cards as `items`, which has one for each of `DECK`."""
    # A table for each byte of a mask: bigger ones would not stay in the processor's cache.
    t0, t1, t2, t3, t4, t5, t6 = (_subsets(items[at : at + 8]) for at in range(0, 52, 8))

    def items_of(mask: int) -> tuple[T, ...]:
        b6, b5, b4, b3, b2, b1, b0 = mask.to_bytes(7)
        return t0[b0] + t1[b1] + t2[b2] + t3[b3] + t4[b4] + t5[b5] + t6[b6]

    return items_of


def _subsets(items: Sequence[T]) -> list[tuple[T, ...]]:
    """Return every subset of the items, each at the index that is its mask."""
    subsets: list[tuple[T, ...]] = [()]
    for item in items:
        subsets += [(*subset, item) for subset in subsets]
    return subsets


cards_of = make_lister(DECK)  # the cards in a mask, by suit and then from ace to king

ACES = mask_of(card for card in DECK if card[0] == "A")
_TENS_AND_UP = mask_of(card for card in DECK if card[0] in "ATJQK")


def mask_points(mask: int) -> int:
    return 5 * (mask.bit_count() + (mask & _TENS_AND_UP).bit_count() + (mask & ACES).bit_count())


def points(*cards: Card) -> int:
    """Return the cards' total value: 2-9 count 5 each, ten to king 10, and aces 15."""
    return mask_points(mask_of(cards))


def format_cards(*cards: Card) -> str:
    """Write cards as people type them, in plain ASCII for messages that any screen can show."""
    return " ".join(cards).replace("T", "10")


def pluralize(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
