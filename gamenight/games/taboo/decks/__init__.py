"""Reads and writes Taboo deck files, and provides the built-in decks."""

from .builder import Card
from .reader import built_in_decks, read_deck
from .writer import write_deck

__all__ = ["Card", "built_in_decks", "read_deck", "write_deck"]
