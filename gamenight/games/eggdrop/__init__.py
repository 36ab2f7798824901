"""Eggdrop."""

from .messages import Action, Done, Event, Hint, Pick, Restart, Tilt, Undo, View
from .rules import Rules
from .text import EggdropText

__all__ = ["Action", "Done", "Eggdrop", "Event", "Hint", "Pick", "Restart", "Tilt", "Undo", "View"]


class Eggdrop(Rules):
    text = EggdropText()
