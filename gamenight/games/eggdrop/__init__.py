"""Eggdrop: tilt a tray to roll eggs into nests."""

from .messages import Action, Done, Event, Hint, Pick, Restart, Tilt, Undo, View
from .rules import Eggdrop

__all__ = ["Action", "Done", "Eggdrop", "Event", "Hint", "Pick", "Restart", "Tilt", "Undo", "View"]
