"""`gamenight engine`."""

from contextlib import closing

import click

from gamenight.cli import doors, flags
from gamenight.folder import DataFolder
from gamenight.games import installed
from gamenight.options import defaults_by_game
from gamenight.process import run_service

from ..store import Database, Store
from ..worker import Uptime
from .engine import Engine


@click.command()
@flags.service
@flags.store
@flags.settings
def engine(
    folder: DataFolder,
    store: str | None,
    bus: str | None,
    bus_port: int | None,
    settings: dict[str, str],
) -> None:
    """Run a game engine alone. Any number share the tables between them."""

    async def main() -> None:
        defaults, keys, clock = defaults_by_game(installed(), settings), folder.keys(), Uptime()
        with closing(Database(folder.shared_store(store, bus))) as database:
            worker = Engine(Store(database), keys, defaults, clock, door=doors.door())
            with closing(worker.computer):
                address = await flags.find_broker(folder, bus, bus_port)
                await worker.serve("engine", address, keys, clock)

    run_service("engine", main)
