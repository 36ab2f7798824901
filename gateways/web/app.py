"""All that is served, by path."""

from aiohttp import web

from gamenight import wire
from gamenight.bus.keys import Keys
from gamenight.errors import Unavailable
from gamenight.wire.broker import GetProcesses, Processes
from gamenight.wire.lobby import Counts, GetCounts

from . import api, compat, guards, metrics, openapi, pages, websocket
from .entrance import Entrance
from .site import SITE, Site
from .uploads import MAX_UPLOAD_BYTES

HEALTH_S = 1.0


def make_app(site: Site, keys: Keys, entrance: Entrance) -> web.Application:
    app = web.Application(
        middlewares=[entrance.middleware, guards.guard], client_max_size=MAX_UPLOAD_BYTES
    )
    app[SITE] = site
    app.on_response_prepare.append(guards.add_headers)
    compat.mount(app, keys, pages.index)
    app.router.add_get("/ws", websocket.serve)
    app.router.add_get("/healthz", _health)
    app.router.add_get("/metrics", metrics.serve)
    app.router.add_get("/api/openapi.json", _openapi)
    app.add_routes(pages.routes)
    api.mount(app)
    return app


async def _openapi(request: web.Request) -> web.Response:
    return guards.as_json(openapi.document())


async def _health(request: web.Request) -> web.Response:
    """A game takes the broker, an engine, and a lobby that can read the store."""
    bus = request.app[SITE].client._bus
    running = await bus.ask(wire.BROKER, GetProcesses(), Processes, HEALTH_S)
    for role in ("engine", "lobby"):
        if all(process.role != role for process in running.processes):
            raise Unavailable(f"No {role} is running.")
    await bus.ask(wire.LOBBY, GetCounts(), Counts, HEALTH_S)
    return guards.as_json({"type": "ok"})
