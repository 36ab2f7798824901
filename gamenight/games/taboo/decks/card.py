"""A card, and what makes two cards the same."""

import unicodedata

from msgspec import Struct


class Card(Struct, frozen=True):
    word: str
    forbidden: list[str]


def word_key(word: str) -> str:
    """Two words with the same key are the same card."""
    return unicodedata.normalize("NFKC", word).casefold().strip()
