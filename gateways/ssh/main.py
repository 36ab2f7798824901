"""`gamenight ssh`."""

import click

from gamenight.core import metrics
from gamenight.rules.registry import find_game
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import listen
from gamenight.runtime.process import run_service

from ..common.gateway import DataDir, Gateway
from .connection import SshConnection
from .host_key import host_key
from .server import server_options

DEFAULT_PORT = 10622


@click.command()
@cli_options.service
@cli_options.host
@cli_options.ssh_port(DEFAULT_PORT)
@cli_options.game
@access_options.password
def ssh(
    folder: DataDir,
    bus: str | None,
    bus_port: int | None,
    host: str,
    ssh_port: int,
    game: str | None,
) -> None:
    """Run an SSH gateway alone."""

    async def main() -> None:
        first_game = find_game(game).name if game else None
        listener = listen(host, ssh_port, "--ssh-port")
        gateway = await Gateway.connect("ssh", folder, bus, bus_port, first_game)
        metrics.gauges["connections"] = lambda: len(gateway.clients)
        keys = folder.keys()
        options = server_options(keys.ssh_host)
        click.echo(f"host key: {host_key(keys.ssh_host).get_fingerprint()}")
        await gateway.serve(listener, lambda: SshConnection(gateway, options, keys.ssh_device))

    run_service("ssh", main)
