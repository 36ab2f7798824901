"""The messages on the bus, and the declaration of each operation."""

from . import broker, commands, lobby, table
from .operation import OPERATIONS

# Importing the modules fills the registry.
__all__ = ["OPERATIONS", "broker", "commands", "lobby", "table"]
