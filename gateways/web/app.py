"""All that is served, by path."""

from aiohttp import web

from gamenight.bus.keys import Keys
from gamenight.errors import Unavailable
from gamenight.protocol import addresses
from gamenight.protocol.broker import GetProcesses, Processes
from gamenight.protocol.lobby import Counts, GetCounts

from . import compat, guards, metrics, pages
from .context import CONTEXT, WebContext
from .http import openapi, routes
from .middleware.auth import AuthMiddleware
from .uploads import MAX_UPLOAD_BYTES
from .ws import player_socket

HEALTH_S = 1.0


def make_app(site: WebContext, keys: Keys, entrance: AuthMiddleware) -> web.Application:
    app = web.Application(
        middlewares=[entrance.middleware, guards.guard], client_max_size=MAX_UPLOAD_BYTES
    )
    app[CONTEXT] = site
    app.on_response_prepare.append(guards.add_headers)
    compat.mount(app, keys, pages.index)
    app.router.add_get("/ws", player_socket.serve)
    app.router.add_get("/healthz", _health)
    app.router.add_get("/metrics", metrics.serve)
    app.router.add_get("/api/openapi.json", _openapi)
    app.add_routes(pages.routes)
    routes.mount(app)
    return app


async def _openapi(request: web.Request) -> web.Response:
    return guards.as_json(openapi.document())


async def _health(request: web.Request) -> web.Response:
    """A game takes the broker, an engine, and a lobby that can read the store."""
    bus = request.app[CONTEXT].client._bus
    running = await bus.request(addresses.BROKER, GetProcesses(), Processes, HEALTH_S)
    for role in ("engine", "lobby"):
        if all(process.role != role for process in running.processes):
            raise Unavailable(f"No {role} is running.")
    await bus.request(addresses.LOBBY, GetCounts(), Counts, HEALTH_S)
    return guards.as_json({"type": "ok"})
