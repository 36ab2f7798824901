"""A self-hosted server for turn-based and party games.

The names below are the public library. Other modules are internal, unless the docs say otherwise.
"""

from .bot import Bot, RandomBot
from .checker import Fault, check_game
from .client import Client, Feed, Seat, Update, connect
from .client.autoplay import Forfeit, autoplay
from .dice import Dice
from .errands import Computation, Content, Lookup, Shelf
from .errors import GamenightError, IllegalMove, Invalid, InvalidMove
from .game import Context, Game
from .model import Player, Result, TableInfo, Tagged
from .text import Scene, Text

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
