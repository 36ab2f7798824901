"""Origin checks, CORS and the security headers."""

from aiohttp import web
from aiohttp.typedefs import Handler

from gamenight.errors import Forbidden

from ..context import CONTEXT
from ..static_files import FOR_GOOD

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
        "font-src 'self'; media-src 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_CORS = {
    "Access-Control-Allow-Headers": (
        "Authorization, Content-Type, Gamenight-Club, Gamenight-Password, Gamenight-Player, "
        "Gamenight-Table, Idempotency-Key, Last-Event-ID"
    ),
    "Vary": "Origin",
}


@web.middleware
async def check_origin(request: web.Request, handler: Handler) -> web.StreamResponse:
    if is_api(request) and not _origin_is_allowed(request):
        raise Forbidden(
            "Pages from that origin may not use this server. "
            "Its operator can allow them with --public-url or --allow-origin."
        )
    if is_api(request) and request.method == "OPTIONS":
        return web.Response(status=204)
    return await handler(request)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if response.headers.get("Cache-Control") == FOR_GOOD and request.path.endswith((".js", ".css")):
        return  # a policy is for pages, and there are many of these
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if is_api(request):
        response.headers["Cache-Control"] = "no-store"
        if "Origin" in request.headers and _origin_is_allowed(request):
            response.headers.update(_CORS)
            response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]


def is_api(request: web.Request) -> bool:
    """Whether it is for our own API. The compatible ones have other errors, and any origin."""
    return request.path == "/ws" or request.path.startswith("/api/")


def is_own_origin(request: web.Request) -> bool:
    """Whether it comes from no foreign page, whatever origins the operator allows."""
    if (origin := request.headers.get("Origin")) is None:
        return request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    public_url = request.app[CONTEXT].public_url or ""
    is_public = public_url.lower().split("/")[:3] == origin.lower().split("/")
    return is_public or origin.partition("://")[2].lower() == request.host.lower()


def _origin_is_allowed(request: web.Request) -> bool:
    origin = request.headers.get("Origin")
    if origin is None:  # not a browser, or a page of ours
        return True
    allowed = request.app[CONTEXT].origins
    return is_own_origin(request) or origin in allowed or "*" in allowed
