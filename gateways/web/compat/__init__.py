"""The protocols of two older single-game servers, spoken over ordinary tables."""

from aiohttp import web
from aiohttp.typedefs import Handler

from ..context import CONTEXT, REQUESTER
from ..ws.handshake import upgrade
from .rummy import rummy_app
from .tictactoe import Players, TicTacToeSocket


def mount(app: web.Application, page: Handler) -> None:
    """Serve `/v1`, and `/`: tic-tac-toe to a websocket, and the page to any other request."""
    gateway = app[CONTEXT].gateway
    players: Players = {}

    async def root(request: web.Request) -> web.StreamResponse:
        if request.headers.get("Upgrade", "").lower() == "websocket":
            upgrade(request, lambda: TicTacToeSocket(gateway, request[REQUESTER], players))
        return await page(request)

    app.router.add_get("/", root)
    app.add_subapp("/v1", rummy_app(app[CONTEXT].seat_key))
