"""The command line and start-up that engines and the lobby share."""

from collections.abc import Callable
from contextlib import closing

import click

from gamenight.bus.address import BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.rules.options import defaults_by_game
from gamenight.rules.registry import installed
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.guard import guard
from gamenight.runtime.process import run_service

from ..store import Store
from ..store.identity import open_store
from .worker import Uptime, Worker


def worker_command(role: str, kind: Callable[..., Worker], help: str) -> click.Command:
    """Make the command that runs a worker as a process of its own."""

    @click.command(role, help=help)
    @cli_options.service
    @cli_options.store
    @cli_options.settings
    def command(
        folder: DataDir,
        store: str | None,
        bus: str | None,
        bus_port: int | None,
        settings: dict[str, str],
    ) -> None:
        async def main() -> None:
            defaults, clock = defaults_by_game(installed(), settings), Uptime()
            if bus:
                folder.check_keys(BusAddress.parse(bus))
            with closing(open_store(folder, store, bus)) as database:
                keys = folder.keys()
                guard.install(folder.crash_markers)
                worker = kind(
                    Store(database), keys, defaults, clock, access=access_options.access()
                )
                with closing(worker):
                    address = await cli_options.find_broker(folder, bus, bus_port)
                    await worker.serve(role, ZmqTransport(address, keys.service), clock)

        run_service(role, main)

    return command
