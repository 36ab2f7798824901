"""`gamenight web`."""

import asyncio
import logging
from collections.abc import Sequence

import click
from aiohttp.web import AppRunner

from gamenight.bus.data_dir import DataDir
from gamenight.client import Client
from gamenight.client.connection import Connection
from gamenight.core import metrics
from gamenight.rules.registry import find_game, installed
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import listen
from gamenight.runtime.process import run_service

from .app import make_app
from .connection import ConnectionGuard
from .context import WebContext
from .guards import is_worth_logging
from .http.routes import HELD
from .middleware.auth import AuthMiddleware
from .ws.frames import RESTART


@click.command()
@cli_options.service
@cli_options.host
@cli_options.web
@cli_options.game
@access_options.password
@access_options.web
def web(
    folder: DataDir,
    bus: str | None,
    bus_port: int | None,
    host: str,
    http_port: int,
    public_url: str | None,
    origins: Sequence[str],
    game: str | None,
) -> None:
    """Run a web gateway alone."""

    async def main() -> None:
        installed()  # now, rather than while the first player waits
        logging.getLogger("aiohttp.server").addFilter(is_worth_logging)
        first_game = find_game(game).name if game else None
        tls, entrance = (
            access_options.tls(),
            AuthMiddleware(
                access_options.access(), access_options.proxies(), folder.keys().service
            ),
        )
        listener = listen(host, http_port, "--http-port")
        address = await cli_options.find_broker(folder, bus, bus_port)
        connection = Connection(address, "web", folder.keys().service)
        allowed = frozenset([*origins, public_url] if public_url else origins)
        site = WebContext(
            Client(connection), first_game, public_url, allowed, folder.keys().service
        )
        app = make_app(site, folder.keys(), entrance)
        runner = AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await runner.setup()
        http = runner.server
        assert http
        server = await asyncio.get_running_loop().create_server(
            lambda: ConnectionGuard(http(), entrance.access, entrance.is_proxy),
            sock=listener,
            backlog=1024,
            ssl=tls,
        )
        metrics.gauges["connections"] = lambda: len(http.connections) + len(site.channels)
        try:
            await asyncio.Future()
        finally:
            server.close()
            http.pre_shutdown()  # it reads no more
            for channel in site.channels:
                channel.stop_reading()
            app[HELD].end_waits()
            await connection.drain()
            # The bus goes first, so that engines do not take this for players hanging up.
            connection.close()
            for channel in list(site.channels):
                channel.close(RESTART, "The server is stopping.")
            await runner.cleanup()

    run_service("web", main)
