"""What every handler may need."""

from dataclasses import dataclass, field

from aiohttp import web

from gamenight.client import Client

from .ws.connection import WebSocket


@dataclass(frozen=True)
class WebContext:
    client: Client
    game: str | None  # that newcomers go straight into
    public_url: str | None
    origins: frozenset[str]  # allowed besides the site's own
    secret: bytes = field(repr=False)  # the same at every gateway
    channels: set[WebSocket] = field(default_factory=set)  # the open websockets

    def url(self, request: web.Request) -> str:
        return self.public_url or f"{request.scheme}://{request.host}"


CONTEXT = web.AppKey("site", WebContext)
