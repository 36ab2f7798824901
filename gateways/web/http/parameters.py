"""Reads an HTTP request's path, query, headers and body."""

from functools import cache
from typing import Annotated, Any

import msgspec
from aiohttp import web
from msgspec import Meta

from gamenight.client.requester import Requester
from gamenight.core.codes import read_code
from gamenight.errors import Invalid, SignedOut

from ..codec import MAX_MESSAGE_BYTES, decode
from ..context import REQUESTER
from ..endpoint import Count, Endpoint
from ..requests import Act

CLUB = "Gamenight-Club"  # a header, since proxies log addresses
TABLE = "Gamenight-Table"  # with a player's key, in place of a seat's token

_decoder = cache(msgspec.json.Decoder)


class View(msgspec.Struct, frozen=True):
    """The query parameters that say how to show a table."""

    after: Annotated[Count, Meta(description="Add the events since this update.")] | None = None
    text: Annotated[bool, Meta(description="Add the update in words.")] = False
    wait: Annotated[
        int, Meta(ge=0, le=60, description="Seconds to wait for your turn; with `after`, for news.")
    ] = 0


def view(request: web.Request) -> View:
    found: View = _convert(dict(request.query), View)
    return found


def body_type(endpoint: Endpoint) -> Any:
    """What a query's body is: nothing for a GET, a file if it has `data`, and else itself."""
    if endpoint.http.startswith("GET "):
        return None
    return bytes if "data" in endpoint.kind.__struct_fields__ else endpoint.kind


def query_names(endpoint: Endpoint) -> list[str]:
    """The fields of a query that are in neither its path nor its body."""
    names = () if body_type(endpoint) is endpoint.kind else endpoint.kind.__struct_fields__
    return [n for n in names if n not in ("id", "data") and f"{{{n}}}" not in endpoint.http]


async def read(request: web.Request, endpoint: Endpoint) -> Any:
    """Gather a query's fields from wherever HTTP has them."""
    fields: dict[str, Any] = dict(request.match_info)
    if body_type(endpoint) is endpoint.kind:
        if not fields:
            return await body(request, endpoint.kind)
        return _convert(await body(request, dict[str, Any]) | fields, endpoint.kind)
    fields |= {name: request.query[name] for name in query_names(endpoint) if name in request.query}
    if body_type(endpoint) is bytes:
        fields["data"] = await request.read()
    return _convert(fields, endpoint.kind)


async def body(request: web.Request, kind: Any) -> Any:
    """Read the body as JSON whatever its Content-Type, so that a bare `curl -d` will do."""
    data = await request.read()
    if len(data) > MAX_MESSAGE_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_MESSAGE_BYTES, len(data))
    try:
        return decode(_decoder(kind), data or b"{}")
    except Invalid as error:
        if kind is Act:
            raise Invalid(f'{error} Send a move as {{"action": MOVE}}.') from None
        raise


def requester(request: web.Request) -> Requester:
    """The request's requester, in the club that its header names."""
    return request[REQUESTER].in_club(request.headers.get(CLUB, ""))


def idempotency_key(request: web.Request) -> str | None:
    key = request.headers.get("Idempotency-Key")
    if key is not None and not (0 < len(key) <= 200 and key.isascii()):
        raise Invalid("An Idempotency-Key has 1 to 200 ASCII characters.")
    return key


def seat_secret(request: web.Request) -> str:
    """A seat's token, or for a player the code of its table."""
    if TABLE in request.headers and "Authorization" not in request.headers:
        if not request[REQUESTER].caller.key:
            raise SignedOut(f"{TABLE} takes a player's key, as Gamenight-Player: KEY.")
        return read_code(request.headers[TABLE])
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (0 < len(token) <= 200 and token.isascii()):
        raise unauthorized("Send your seat's token as Authorization: Bearer TOKEN.")
    return token.strip()


def unauthorized(why: str) -> web.HTTPException:
    return web.HTTPUnauthorized(text=why, headers={"WWW-Authenticate": "Bearer"})


def _convert(fields: dict[str, Any], kind: Any) -> Any:
    try:
        return msgspec.convert(fields, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(f"Not a request: {error!s:.200}.") from None
