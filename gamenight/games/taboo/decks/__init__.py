"""Cards, the reading of deck files, and the decks that come with the game."""

from .draft import Card
from .reader import built_in_decks, read_deck

__all__ = ["Card", "built_in_decks", "read_deck"]
