"""The client library, which retries requests and resynchronises updates by itself.

The names below are public. They wrap `Requester` and the subscriptions, which gateways use too.
"""

from .bot_runner import Forfeit, autoplay
from .client import Client, connect
from .feed import Feed, Seat
from .room import Room
from .update import Update

__all__ = ["Client", "Feed", "Forfeit", "Room", "Seat", "Update", "autoplay", "connect"]
