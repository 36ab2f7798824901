"""Playing cards. A card is its rank and suit, as `3h` or `Tc`; a set of cards is a bit mask."""

from collections.abc import Iterable
from functools import cache, lru_cache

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


@lru_cache(maxsize=256)  # a hand is listed for its moves, its views and its next turn
def cards_of(mask: int) -> Cards:
    """Return the cards in a mask, by suit and then from ace to king."""
    return (
        _in_suit(mask & SPADES)
        + _in_suit(mask & HEARTS)
        + _in_suit(mask & CLUBS)
        + _in_suit(mask & DIAMONDS)
    )


@cache
def _in_suit(mask: int) -> Cards:
    top = mask.bit_length() - 1
    return (*_in_suit(mask ^ 1 << top), DECK[top]) if mask else ()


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
