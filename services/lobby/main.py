"""`gamenight lobby`."""

from contextlib import closing

import click

from gamenight.bus.data_dir import DataDir
from gamenight.rules.options import defaults_by_game
from gamenight.rules.registry import installed
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.process import run_service

from ..common.worker import Uptime
from ..store import Database, Store
from .lobby import Lobby


@click.command()
@cli_options.service
@cli_options.store
@cli_options.settings
def lobby(
    folder: DataDir,
    store: str | None,
    bus: str | None,
    bus_port: int | None,
    settings: dict[str, str],
) -> None:
    """Run the lobby alone."""

    async def main() -> None:
        defaults, keys, clock = defaults_by_game(installed(), settings), folder.keys(), Uptime()
        with closing(Database(folder.shared_store(store, bus))) as database:
            worker = Lobby(Store(database), keys, defaults, clock, access=access_options.access())
            await worker.serve(
                "lobby", await cli_options.find_broker(folder, bus, bus_port), keys, clock
            )

    run_service("lobby", main)
