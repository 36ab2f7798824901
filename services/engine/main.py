"""`gamenight engine`."""

from contextlib import closing

import click

from gamenight.bus.data_dir import DataDir
from gamenight.rules.options import defaults_by_game
from gamenight.rules.registry import installed
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.process import run_service

from ..common.worker import Uptime
from ..store import Database, Store
from .engine import Engine


@click.command()
@cli_options.service
@cli_options.store
@cli_options.settings
def engine(
    folder: DataDir,
    store: str | None,
    bus: str | None,
    bus_port: int | None,
    settings: dict[str, str],
) -> None:
    """Run a game engine alone. Any number share the tables between them."""

    async def main() -> None:
        defaults, keys, clock = defaults_by_game(installed(), settings), folder.keys(), Uptime()
        with closing(Database(folder.shared_store(store, bus))) as database:
            worker = Engine(Store(database), keys, defaults, clock, access=access_options.access())
            with closing(worker.compute_pool):
                address = await cli_options.find_broker(folder, bus, bus_port)
                await worker.serve("engine", address, keys, clock)

    run_service("engine", main)
