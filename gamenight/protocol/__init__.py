"""The messages on the bus, and the declaration of each operation."""

from . import (
    broker,
    clubs,
    commands,
    entity,
    library,
    lobby,
    notifications,
    overview,
    players,
    room,
    table,
    tournament,
)
from .operation import OPERATIONS

# Importing the modules fills the registry.
__all__ = [
    "OPERATIONS",
    "broker",
    "clubs",
    "commands",
    "entity",
    "library",
    "lobby",
    "notifications",
    "overview",
    "players",
    "room",
    "table",
    "tournament",
]
