"""Which pages may use the server, what a page may load, and how a refusal looks over HTTP."""

import logging
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from gamenight import errors
from gamenight.access.ratelimit import MAX_NESTING, check_nesting
from gamenight.errors import Forbidden, GamenightError, Invalid

from .context import CONTEXT
from .messages import Error

T = TypeVar("T")

MAX_MESSAGE_BYTES = 2**17

STATUS: dict[type[GamenightError], int] = {
    errors.Invalid: 400,
    errors.InvalidMove: 400,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.LateMove: 409,
    errors.Displaced: 409,
    errors.IllegalMove: 422,
    errors.LimitExceeded: 429,
    errors.InternalError: 500,
    errors.Unavailable: 503,
}
_CODES = {401: Forbidden.code, 404: errors.NotFound.code, 413: errors.LimitExceeded.code}

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_CORS = {
    "Access-Control-Allow-Headers": (
        "Authorization, Content-Type, Gamenight-Club, Gamenight-Password, Idempotency-Key, "
        "Last-Event-ID"
    ),
    "Vary": "Origin",
}


def as_json(value: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value) + b"\n"
    return web.Response(body=body, status=status, content_type="application/json")


def decode(decoder: msgspec.json.Decoder[T], data: bytes | str) -> T:
    try:
        if len(data) > 2 * MAX_NESTING and _brackets(data) > MAX_NESTING:
            check_nesting(msgspec.json.decode(data))
        return decoder.decode(data)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Invalid(f"Not a request: {error!s:.200}.") from None


def _brackets(data: bytes | str) -> int:
    if isinstance(data, str):
        return data.count("[") + data.count("{")
    return data.count(b"[") + data.count(b"{")


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        if is_ours(request) and not _origin_is_allowed(request):
            raise Forbidden(
                "Pages from that origin may not use this server. "
                "Its operator can allow them with --public-url or --allow-origin."
            )
        if is_ours(request) and request.method == "OPTIONS":
            return web.Response(status=204)
        return await handler(request)
    except GamenightError as error:
        response = as_json(Error(error.code, str(error)), STATUS.get(type(error), 500))
        if isinstance(error, errors.Unavailable):
            response.headers["Retry-After"] = "1"
        return response
    except web.HTTPClientError as error:
        if not is_ours(request):
            raise
        code = _CODES.get(error.status, Invalid.code)
        response = as_json(Error(code, error.text or error.reason), error.status)
        for name in ("Allow", "WWW-Authenticate"):
            if name in error.headers:
                response.headers[name] = error.headers[name]
        return response


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    if is_ours(request):
        response.headers["Cache-Control"] = "no-store"
        if "Origin" in request.headers and _origin_is_allowed(request):
            response.headers.update(_CORS)
            response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]


def is_worth_logging(record: logging.LogRecord) -> bool:
    """aiohttp would log a malformed request, quoting lines that may hold a token."""
    cause = record.exc_info[1] if record.exc_info else None
    return not isinstance(cause, HttpProcessingError | ConnectionError)


def is_ours(request: web.Request) -> bool:
    """The compatible protocols have their own errors, and take any origin."""
    return request.path == "/ws" or request.path.startswith("/api/")


def _origin_is_allowed(request: web.Request) -> bool:
    origin = request.headers.get("Origin")
    if origin is None:  # not a browser, or a page of ours
        return True
    allowed = request.app[CONTEXT].origins
    is_own = origin.partition("://")[2].lower() == request.host.lower()
    return is_own or origin in allowed or "*" in allowed
