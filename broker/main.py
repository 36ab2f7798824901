"""The `gamenight broker` command."""

import asyncio
from contextlib import closing

import click

from gamenight.bus.address import DEFAULT_PORT, BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import public_key
from gamenight.core.heartbeat import until_next_beat
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import free_bus_port
from gamenight.runtime.process import run_service

from .sockets import Sockets


@click.command()
@cli_options.data
@cli_options.bus_host
@cli_options.bus_port(DEFAULT_PORT)
@access_options.password
@access_options.no_rate_limits
@cli_options.logging
def broker(folder: DataDir, bus_host: str, bus_port: int) -> None:
    """Run the message broker alone."""

    async def main() -> None:
        keys = folder.keys()
        port = free_bus_port(bus_host, bus_port)
        address = BusAddress(bus_host, port, public_key(keys.broker))
        with closing(Sockets(address, keys, access_options.access())) as sockets:
            folder.announce(address.from_here())
            click.echo(f"bus: {address.from_elsewhere().url}")
            while True:
                await asyncio.sleep(until_next_beat())
                sockets.beat()

    with folder.exclusively("broker"):
        run_service("broker", main)
