"""`gamenight lobby`."""

from ..common.main import worker_command
from .lobby import Lobby

lobby = worker_command("lobby", Lobby, "Run the lobby alone.")
