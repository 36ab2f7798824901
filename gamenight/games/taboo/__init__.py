"""Taboo."""

from .rules import Taboo

__all__ = ["Taboo"]
