"""Rummy 500. To write a bot, subclass `Strategy`; docs/games/rummy.md describes these names."""

from collections.abc import Sequence

from gamenight import MctsBot

from .bots import Greedy, Nop, Random
from .cards import DECK, RANKS, SUITS, Card, points
from .encoding import RummyEncoding
from .expert import Expert
from .master import Master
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
from .sampling import sample_state
from .state import State, Table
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
    encoding = RummyEncoding
    bots = {
        "random": Random,
        "nop": Nop,
        "greedy": Greedy,
        "expert": Expert,
        "mcts": MctsBot,
        "master": Master,
    }

    def sample_state(self, view: View, seat: int, events: Sequence[Event], table: Table) -> State:
        return sample_state(view, seat, events, table.dice)

    def running_scores(self, state: State) -> list[int]:
        return [sum(each) for each in zip(state.totals, state.deal.played, strict=True)]
