"""The client library. It retries and resynchronises by itself."""

from .bot_runner import Forfeit, autoplay
from .client import Client, connect
from .feeds import Feed, Seat
from .update import Update

__all__ = ["Client", "Feed", "Forfeit", "Seat", "Update", "autoplay", "connect"]
