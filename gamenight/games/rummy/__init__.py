"""Rummy 500. To write a bot, subclass `Strategy`; docs/games/rummy.md describes these names."""

from .bots import Greedy, Nop, Random
from .cards import DECK, RANKS, SUITS, Card, points
from .expert import Expert
from .messages import (
    Action,
    CallRummy,
    CardDrawn,
    DealEnded,
    DealStarted,
    Discard,
    Discarded,
    Draw,
    Drew,
    Event,
    HandDealt,
    Options,
    Play,
    Played,
    Restocked,
    Retired,
    Take,
    Took,
    TurnStarted,
    View,
)
from .rules import Rules
from .strategy import Strategy
from .text import RummyText

__all__ = [
    "DECK", "RANKS", "SUITS", "Action", "CallRummy", "Card", "CardDrawn", "DealEnded",
    "DealStarted", "Discard", "Discarded", "Draw", "Drew", "Event", "HandDealt", "Options", "Play",
    "Played", "Restocked", "Retired", "Rummy", "Strategy", "Take", "Took", "TurnStarted", "View",
    "points",
]  # fmt: skip


class Rummy(Rules):
    text = RummyText()
    bots = {"random": Random, "nop": Nop, "greedy": Greedy, "expert": Expert}
