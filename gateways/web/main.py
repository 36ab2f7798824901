"""`gamenight web`."""

import logging
from collections.abc import Sequence

import click
from aiohttp.web import AppRunner

from gamenight.core import metrics
from gamenight.rules.registry import find_game
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import listen
from gamenight.runtime.process import run_service

from ..common.gateway import DataDir, Gateway
from .app import make_app
from .connection import ConnectionGuard
from .context import WebContext
from .http.routes import SESSIONS
from .middleware.auth import AuthMiddleware
from .middleware.errors import is_worth_logging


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
        logging.getLogger("aiohttp.server").addFilter(is_worth_logging)
        first_game, tls = find_game(game).name if game else None, access_options.tls()
        listener = listen(host, http_port, "--http-port")
        gateway = await Gateway.connect("web", folder, bus, bus_port, first_game)
        keys, allowed = folder.keys(), frozenset([*origins, public_url] if public_url else origins)
        auth = AuthMiddleware(gateway, access_options.proxies(), keys.service)
        context = WebContext(gateway, public_url, allowed, keys.service, keys.seats)
        app = make_app(context, auth, access_options.metrics_readers())
        runner = AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await runner.setup()
        http = runner.server
        assert http
        metrics.gauges["connections"] = lambda: len(http.connections) + len(gateway.clients)

        def accept() -> ConnectionGuard:
            return ConnectionGuard(http(), gateway.access, auth.is_proxy)

        def on_stopping() -> None:
            http.pre_shutdown()  # it reads no more
            app[SESSIONS].end_waits()

        try:
            await gateway.serve(listener, accept, tls, on_stopping)
        finally:
            await runner.cleanup()

    run_service("web", main)
