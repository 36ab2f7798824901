"""Werewolf: a village looks for the wolves among it, with no moderator."""

from .rules import Werewolf

__all__ = ["Werewolf"]
