"""Taboo: two teams race to guess words from clues."""

from .rules import Taboo

__all__ = ["Taboo"]
