"""Taboo."""

from .rules import Rules
from .text import TabooText

__all__ = ["Taboo"]


class Taboo(Rules):
    text = TabooText()
