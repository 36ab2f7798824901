"""A self-hosted server for turn-based and party games.

The names below are the public library. Other modules are internal, unless the docs say otherwise.
"""

from .client import Client, Feed, Seat, Update, connect
from .client.autoplay import Forfeit, autoplay
from .core.model import Player, Result, TableInfo, Tagged
from .errors import GamenightError, IllegalMove, Invalid, InvalidMove
from .rules.bot import Bot, RandomBot
from .rules.content import Content, Shelf
from .rules.context import Context
from .rules.dice import Dice
from .rules.effects import Computation, Lookup
from .rules.game import Game
from .rules.text import Scene, Text
from .tools.checker import Fault, check_game

__all__ = [
    "Bot",
    "Client",
    "Computation",
    "Content",
    "Context",
    "Dice",
    "Fault",
    "Feed",
    "Forfeit",
    "Game",
    "GamenightError",
    "IllegalMove",
    "Invalid",
    "InvalidMove",
    "Lookup",
    "Player",
    "RandomBot",
    "Result",
    "Scene",
    "Seat",
    "Shelf",
    "TableInfo",
    "Tagged",
    "Text",
    "Update",
    "autoplay",
    "check_game",
    "connect",
]
