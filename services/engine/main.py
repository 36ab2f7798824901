"""`gamenight engine`."""

from ..common.main import worker_command
from .engine import Engine

engine = worker_command(
    "engine", Engine, "Run a game engine alone. Any number share the tables between them."
)
