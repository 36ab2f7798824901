"""`gamenight broker`."""

import asyncio
from contextlib import closing

import click

from gamenight.beat import until_next_beat
from gamenight.bus.address import DEFAULT_PORT, BusAddress
from gamenight.bus.keys import public_key
from gamenight.cli import doors, flags
from gamenight.folder import DataFolder
from gamenight.process import run_service

from .sockets import Sockets


@click.command()
@flags.data
@flags.bus_host
@flags.bus_port(DEFAULT_PORT)
@doors.password
@doors.no_rate_limits
@flags.logging
def broker(folder: DataFolder, bus_host: str, bus_port: int) -> None:
    """Run the message broker alone."""

    async def main() -> None:
        keys = folder.keys()
        port = flags.free_bus_port(bus_host, bus_port)
        address = BusAddress(bus_host, port, public_key(keys.broker))
        with closing(Sockets(address, keys, doors.door())) as sockets:
            folder.announce(address.from_here())
            click.echo(f"bus: {address.from_elsewhere().url}")
            while True:
                await asyncio.sleep(until_next_beat())
                sockets.beat()

    with folder.exclusively("broker"):
        run_service("broker", main)
