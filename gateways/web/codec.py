"""Reads and writes the JSON of the web API."""

from typing import TypeVar

import msgspec
from aiohttp import web

from gamenight.access.ratelimit import MAX_NESTING, check_nesting
from gamenight.errors import Invalid

T = TypeVar("T")

MAX_MESSAGE_BYTES = 2**17
BYTES_PER_MESSAGE = 1024  # for rate limits, what is large counts as several


def json_response(value: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value) + b"\n"
    return web.Response(body=body, status=status, content_type="application/json")


def decode(decoder: msgspec.json.Decoder[T], data: bytes) -> T:
    """Decode a request. Raises `Invalid` if it is malformed, or nested too deeply."""
    try:
        if len(data) > 2 * MAX_NESTING and data.count(b"[") + data.count(b"{") > MAX_NESTING:
            check_nesting(msgspec.json.decode(data))
        return decoder.decode(data)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Invalid(f"Not a request: {error!s:.200}.") from None
