"""Match Symbols: find the pairs in a face-down grid."""

from gamenight import RandomBot

from .bots import Forgetful, Perfect
from .rules import Event, Grid, Matched, Missed, Open, Opened, Rules
from .text import SymbolsText

__all__ = ["Event", "Grid", "Matched", "Missed", "Open", "Opened", "Symbols"]


class Symbols(Rules):
    text = SymbolsText()
    bots = {"random": RandomBot, "forgetful": Forgetful, "perfect": Perfect}
