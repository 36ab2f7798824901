"""`gamenight telnet`."""

import asyncio

import click

from gamenight.bus.data_dir import DataDir
from gamenight.client import Client
from gamenight.client.connection import Connection
from gamenight.core import metrics
from gamenight.rules.registry import find_game, installed
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import listen
from gamenight.runtime.process import run_service

from .connection import TelnetConnection


@click.command()
@cli_options.service
@cli_options.host
@cli_options.telnet_port
@cli_options.game
@access_options.password
def telnet(
    folder: DataDir,
    bus: str | None,
    bus_port: int | None,
    host: str,
    telnet_port: int,
    game: str | None,
) -> None:
    """Run a telnet gateway alone."""

    async def main() -> None:
        installed()  # now, rather than while the first player waits
        first_game = find_game(game).name if game else None
        listener = listen(host, telnet_port, "--telnet-port")
        address = await cli_options.find_broker(folder, bus, bus_port)
        connection = Connection(address, "telnet", folder.keys().service)
        client, everyone = Client(connection), set[TelnetConnection]()
        metrics.gauges["connections"] = lambda: len(everyone)
        access = access_options.access()
        server = await asyncio.get_running_loop().create_server(
            lambda: TelnetConnection(client, first_game, everyone, access),
            sock=listener,
            backlog=1024,
        )
        try:
            await asyncio.Future()
        finally:
            server.close()
            for player in everyone:
                player.stop_reading()
            await connection.drain()
            # The bus goes first, so that engines do not take this for players hanging up.
            connection.close()
            for player in list(everyone):
                player.stop("The server is stopping.")

    run_service("telnet", main)
