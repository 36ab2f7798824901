"""Finds faults in a game's rules by playing it at random."""

from .coverage import Summary
from .fault import Fault
from .search import check_game

__all__ = ["Fault", "Summary", "check_game"]
