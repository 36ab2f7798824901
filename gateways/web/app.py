"""The web application: everything that is served, by path."""

from collections.abc import Sequence
from functools import partial

import msgspec
from aiohttp import web

from gamenight.errors import Unavailable
from gamenight.protocol.broker import GetMetrics, GetProcesses
from gamenight.protocol.lobby import GetCounts
from gamenight.runtime.access_options import Network

from . import compat, metrics, pages
from .codec import json_response
from .context import CONTEXT, WebContext
from .http import openapi, routes
from .middleware.auth import AuthMiddleware
from .middleware.errors import errors_as_json
from .middleware.origin import add_headers, check_origin
from .queries import describe_games
from .static_files import revalidated
from .uploads import MAX_UPLOAD_BYTES
from .ws import player_socket

HEALTH_S = 1.0


def make_app(
    context: WebContext, auth: AuthMiddleware, metrics_readers: Sequence[Network]
) -> web.Application:
    app = web.Application(
        middlewares=[auth.middleware, errors_as_json, check_origin],
        client_max_size=MAX_UPLOAD_BYTES,
    )
    app[CONTEXT] = context
    app.on_response_prepare.append(add_headers)
    compat.mount(app, pages.index)
    app.router.add_get("/ws", player_socket.serve)
    app.router.add_get("/healthz", _health)
    app.router.add_get("/metrics", partial(metrics.serve, metrics_readers))
    app.router.add_get("/api/openapi.json", _openapi)
    app.router.add_get("/games.json", _games)
    app.add_routes(pages.routes)
    routes.mount(app)
    return app


async def _openapi(request: web.Request) -> web.Response:
    return json_response(openapi.document())


async def _games(request: web.Request) -> web.Response:
    """The result of `games`, in a form that our own pages can keep between visits."""
    return revalidated(request, msgspec.json.encode(describe_games()), "application/json")


async def _health(request: web.Request) -> web.Response:
    """Check what a game needs: the broker, an engine, the lobby, and a store that works."""
    requester = request.app[CONTEXT].gateway.own_requester
    running = await requester.call(GetProcesses(), timeout=HEALTH_S)
    for role in ("engine", "lobby"):
        if all(process.role != role for process in running.processes):
            raise Unavailable(f"No {role} is running.")
    reported = await requester.call(GetMetrics(), timeout=HEALTH_S)
    if any(readings.get("store_failing") for _, readings in reported.readings):
        raise Unavailable("The store cannot be written.")
    await requester.call(GetCounts(), timeout=HEALTH_S)
    return json_response({"type": "ok"})
