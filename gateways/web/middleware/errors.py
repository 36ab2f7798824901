"""Turns errors into HTTP responses."""

import logging

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from gamenight import errors
from gamenight.errors import Forbidden, GamenightError, Invalid
from gamenight.rules.content import Unreadable

from ..codec import json_response
from ..context import REQUESTER
from ..messages import Error
from .origin import is_api
from .player import HEADER as PLAYER
from .player import NEW_KEY

STATUS: dict[type[GamenightError], int] = {
    errors.Invalid: 400,
    errors.InvalidMove: 400,
    errors.SignedOut: 401,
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


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except GamenightError as error:
        if isinstance(error, Unreadable) and error.layout:
            return json_response(Error(error.code, str(error), layout=error.layout), 400)
        response = json_response(Error(error.code, str(error)), STATUS.get(type(error), 500))
        if isinstance(error, errors.Unavailable):
            response.headers["Retry-After"] = "1"
        elif isinstance(error, errors.SignedOut):
            response.headers["WWW-Authenticate"] = f'{PLAYER} realm="gamenight"'
            if request[REQUESTER].caller.key:
                response[NEW_KEY] = ""
        return response
    except web.HTTPClientError as error:
        if not is_api(request):
            raise
        code = _CODES.get(error.status, Invalid.code)
        response = json_response(Error(code, error.text or error.reason), error.status)
        for name, value in error.headers.items():  # such as Allow
            response.headers.setdefault(name, value)
        return response


def is_worth_logging(record: logging.LogRecord) -> bool:
    """Filter out aiohttp's records of malformed requests, whose lines may hold a token."""
    cause = record.exc_info[1] if record.exc_info else None
    return not isinstance(cause, HttpProcessingError | ConnectionError)
