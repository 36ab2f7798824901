"""What every HTTP handler may need."""

from dataclasses import dataclass, field

from aiohttp import web

from gamenight.client.requester import Requester

from ..common.gateway import Gateway


@dataclass(frozen=True)
class WebContext:
    gateway: Gateway
    public_url: str | None
    origins: frozenset[str]  # allowed besides the site's own
    # The same at every gateway:
    secret: bytes = field(repr=False)  # signs cookies, and derives seats from idempotency keys
    seat_key: bytes = field(repr=False)  # derives the tables and seats under /v1

    def url(self, request: web.Request) -> str:
        return self.public_url or f"{request.scheme}://{request.host}"


CONTEXT = web.AppKey("context", WebContext)
REQUESTER = web.RequestKey("requester", Requester)  # acts for the client that sent the request
