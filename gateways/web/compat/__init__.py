"""The protocols of two older single-game servers, spoken over ordinary tables."""

from aiohttp import web
from aiohttp.typedefs import Handler

from gamenight.bus.keys import Keys

from ..context import CONTEXT
from ..ws.handshake import upgrade
from .rummy import rummy_app
from .tictactoe import Adapter
from .tictactoe_socket import Socket


def mount(app: web.Application, keys: Keys, page: Handler) -> None:
    """Serve `/v1`, and `/`: tic-tac-toe to a websocket, and the page to any other request."""
    client = app[CONTEXT].client
    adapter = Adapter(client)

    async def root(request: web.Request) -> web.StreamResponse:
        if request.headers.get("Upgrade", "").lower() == "websocket":
            upgrade(request, lambda: Socket(app[CONTEXT].channels, adapter))
        return await page(request)

    app.router.add_get("/", root)
    app.add_subapp("/v1", rummy_app(client, keys))
