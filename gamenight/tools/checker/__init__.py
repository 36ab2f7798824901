"""Finds faults in a game's rules by playing it at random."""

from .fault import Fault
from .search import Summary, check_game

__all__ = ["Fault", "Summary", "check_game"]
