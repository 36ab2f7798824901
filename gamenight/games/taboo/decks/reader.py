"""From the bytes of a deck file to its cards."""

import csv

from ....errands import Content
from ....errors import Invalid
from ....words import plain_text
from .card import Card, word_key


def read_deck(data: bytes) -> Content:
    """The value is a `list[Card]`. `Invalid` gives the place and the cause, but no file name."""
    cards: dict[str, Card] = {}
    for line, row in enumerate(csv.reader(data.decode("utf-8-sig", "replace").splitlines()), 1):
        cells = [cell for cell in map(plain_text, row) if cell]
        if len(cells) == 1:
            raise Invalid(f"line {line}: the card has no forbidden words.")
        if cells:
            cards.setdefault(word_key(cells[0]), Card(cells[0], cells[1:]))
    if not cards:
        raise Invalid("the file is empty.")
    return Content(list(cards.values()), f"{len(cards)} cards")
