"""The `gamenight broker` command."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import closing

import click

from gamenight.bus.address import DEFAULT_PORT, BusAddress, Endpoint
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import Keys, public_key
from gamenight.bus.socket_folder import inherited_socket_folder
from gamenight.core.heartbeat import BEAT_S, until_next_beat
from gamenight.errors import Invalid
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import free_bus_port
from gamenight.runtime.process import run_service

from .sockets import Sockets

log = logging.getLogger(__name__)


@click.command()
@cli_options.data
@cli_options.bus_host
@cli_options.bus_port(DEFAULT_PORT)
@cli_options.partners
@cli_options.store
@access_options.password
@access_options.no_rate_limits
@cli_options.logging
def broker(
    folder: DataDir, bus_host: str, bus_port: int, partners: tuple[Endpoint, ...], store: str | None
) -> None:
    """Run the message broker alone. It uses --store only with --partner."""
    cli_options.check_partners(partners, store, bus_host)

    def announce(address: BusAddress) -> None:
        folder.announce(address.from_here())
        click.echo(f"bus: {address.from_elsewhere().url}")

    async def main() -> None:
        keys = folder.keys()
        port = free_bus_port(bus_host, bus_port)
        key = public_key(keys.broker)
        address = BusAddress(bus_host, port, key, partners, inherited_socket_folder())
        if not (partners and store):
            with closing(Sockets(address, keys, access_options.access())) as sockets:
                announce(address)
                await _beat_while(lambda: True, sockets)
        else:
            announce(address)
            await _serve_when_elected(address, keys, store)

    with folder.exclusively("broker"):
        run_service("broker", main)


async def _serve_when_elected(address: BusAddress, keys: Keys, store: str) -> None:
    """Listen only while this is the active broker, which is how peers find it."""
    try:
        from .election import Election
    except ImportError:
        raise Invalid("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from None
    election = Election(store)
    with closing(election):
        while True:
            await election.wait_until_won()
            log.warning("this broker is now the active one")
            with closing(Sockets(address, keys, access_options.access())) as sockets:
                await _beat_while(lambda: election.is_won, sockets)
            log.warning("this broker has lost its lock in PostgreSQL, and stands by")
            await asyncio.sleep(BEAT_S)  # ZeroMQ frees its ports in the background


async def _beat_while(is_active: Callable[[], bool], sockets: Sockets) -> None:
    while True:
        await asyncio.sleep(until_next_beat())
        if not is_active():
            return
        sockets.beat()
