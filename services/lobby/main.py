"""`gamenight lobby`."""

from contextlib import closing

import click

from gamenight.cli import doors, flags
from gamenight.folder import DataFolder
from gamenight.games import installed
from gamenight.options import defaults_by_game
from gamenight.process import run_service

from ..store import Database, Store
from ..worker import Uptime
from .lobby import Lobby


@click.command()
@flags.service
@flags.store
@flags.settings
def lobby(
    folder: DataFolder,
    store: str | None,
    bus: str | None,
    bus_port: int | None,
    settings: dict[str, str],
) -> None:
    """Run the lobby alone."""

    async def main() -> None:
        defaults, keys, clock = defaults_by_game(installed(), settings), folder.keys(), Uptime()
        with closing(Database(folder.shared_store(store, bus))) as database:
            worker = Lobby(Store(database), keys, defaults, clock, door=doors.door())
            await worker.serve("lobby", await flags.find_broker(folder, bus, bus_port), keys, clock)

    run_service("lobby", main)
