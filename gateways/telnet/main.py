"""`gamenight telnet`."""

import asyncio

import click

from gamenight.core import metrics
from gamenight.rules.registry import find_game
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import listen
from gamenight.runtime.process import run_service

from ..common.gateway import DataDir, Gateway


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
        first_game = find_game(game).name if game else None
        listener = listen(host, telnet_port, "--telnet-port")
        gateway = await Gateway.connect("telnet", folder, bus, bus_port, first_game)
        metrics.gauges["connections"] = lambda: len(gateway.clients)
        await gateway.serve(listener, lambda: _accept(gateway))

    run_service("telnet", main)


def _accept(gateway: Gateway) -> asyncio.Protocol:
    from .connection import TelnetConnection  # it is large, and many servers get only browsers

    return TelnetConnection(gateway)
