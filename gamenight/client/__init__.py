"""The client library. It retries and resynchronises by itself."""

from .client import Client, connect
from .feeds import Feed, Seat
from .update import Update

__all__ = ["Client", "Feed", "Seat", "Update", "connect"]
