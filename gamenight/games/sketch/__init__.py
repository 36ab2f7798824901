"""Sketch: one player draws a word, and the others guess it."""

from .rules import Sketch

__all__ = ["Sketch"]
