"""A self-hosted server for turn-based and party games.

The names below are the public library. Other modules are internal, unless the docs say otherwise.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.model import Player, Result, TableInfo, Tagged
from .core.sanitize import name_key, near_miss, plain_text
from .errors import GamenightError, IllegalMove, Invalid, InvalidMove
from .rules.bot import Bot, RandomBot
from .rules.content import Column, Content, GameStorage, Layout, ReadOptions, Shelf, Unreadable
from .rules.context import Context
from .rules.dice import Dice
from .rules.effects import Computation, Lookup
from .rules.encoding import Encoding
from .rules.game import Game
from .rules.limits import RateLimit, typed_text
from .rules.mcts import MctsBot
from .rules.phases import Phase, PhasedGame
from .rules.text import Arrow, Ink, Scene, Screen, Text

if TYPE_CHECKING:
    from .client import Client, Feed, Forfeit, Room, Seat, Update, autoplay, connect
    from .formats.list_decks import ListDecks
    from .rules.simulator import Simulator
    from .tools.checker import Fault, check_game
else:
    _LAZY_MODULES = {
        "Fault": ".tools.checker",
        "check_game": ".tools.checker",
        "ListDecks": ".formats.list_decks",
        "Simulator": ".rules.simulator",
    }

    def __getattr__(name: str) -> object:
        """Import the client library and the tools on first use: a game needs none of them."""
        if name == "pettingzoo":
            return import_module(".pettingzoo", __name__)
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY_MODULES.get(name, ".client"), __name__), name)


__all__ = [
    "Arrow", "Bot", "Client", "Column", "Computation", "Content", "Context", "Dice", "Encoding",
    "Fault", "Feed", "Forfeit", "Game", "GameStorage", "GamenightError", "IllegalMove", "Ink",
    "Invalid", "InvalidMove", "Layout", "ListDecks", "Lookup", "MctsBot", "Phase", "PhasedGame",
    "Player", "RandomBot", "RateLimit", "ReadOptions", "Result", "Room", "Scene", "Screen", "Seat",
    "Shelf", "Simulator", "TableInfo", "Tagged", "Text", "Unreadable", "Update", "autoplay",
    "check_game", "connect", "name_key", "near_miss", "plain_text", "typed_text",
]  # fmt: skip
