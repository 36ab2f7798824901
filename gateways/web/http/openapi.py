"""The OpenAPI document, made from the routes and their message types."""

import re
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from .. import messages
from ..middleware.auth import HEADER as PASSWORD
from ..middleware.player import HEADER as PLAYER
from .parameters import CLUB, TABLE
from .routes import ROUTES, Route

_TEXT = {"type": "string"}
_SECURITY_SCHEMES = {
    "seat": {"type": "http", "scheme": "bearer"},
    "player": {"type": "apiKey", "in": "header", "name": PLAYER},
    "password": {
        "type": "apiKey",
        "in": "header",
        "name": PASSWORD,
        "description": "Only a private server needs it.",
    },
}


@cache
def document() -> dict[str, Any]:
    used = [kind for route in ROUTES for kind in (route.body, route.reply) if kind]
    kinds = list(dict.fromkeys([messages.Error, *used]))
    made, components = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    schemas = dict(zip(kinds, made, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for route in ROUTES:
        method, path = route.line.split()
        operation = paths.setdefault(path, {})[method.lower()] = _operation(route, schemas)
        if route.body is bytes:
            operation["requestBody"]["required"] = True
        elif route.body:
            schema = components[schemas[route.body]["$ref"].rpartition("/")[2]]
            _without_envelope(schema, re.findall(r"{(\w+)}", path))
            operation["requestBody"]["required"] = bool(schema["required"])  # none is read as {}
    return {
        "openapi": "3.1.0",
        "info": {"title": "gamenight", "version": version("gamenight")},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": _SECURITY_SCHEMES},
    }


def _operation(route: Route, schemas: dict[Any, Any]) -> dict[str, Any]:
    def content(kind: Any, media: str = "application/json") -> dict[str, Any]:
        if kind is bytes:
            return {"content": {"application/octet-stream": {}}}
        return {"content": {media: {"schema": schemas[kind]}}} if kind else {}

    answer = content(route.reply, "text/event-stream" if _is_stream(route) else "application/json")
    if route.line.endswith(".csv"):
        answer = {"content": {"text/csv": {"schema": _TEXT}}}
    responses = {
        str(status): {"description": HTTPStatus(status).phrase, **answer}
        for status in route.statuses
    }
    refused = {"description": "Refused", **content(messages.Error)}
    # aiohttp answers in plain text before it has read a request, as when the URL is too long.
    malformed = refused | {"content": refused["content"] | {"text/plain": {"schema": _TEXT}}}
    seat: dict[str, Any] = {"seat": []} if _is_for_a_seat(route) else {}
    ways: list[dict[str, Any]] = [seat, {"player": []}]
    operation: dict[str, Any] = {
        "operationId": "_".join(re.findall(r"\w+", route.line.lower().replace("/api", ""))),
        "summary": route.summary,
        "parameters": _parameters(route),
        "responses": responses | {"400": malformed, "default": refused},
        "security": [*ways, *(way | {"password": []} for way in ways)],  # any one
    }
    return operation | ({"requestBody": content(route.body)} if route.body else {})


def _parameters(route: Route) -> list[dict[str, Any]]:
    headers = ["Last-Event-ID"] if _is_stream(route) else []
    headers += ["Idempotency-Key"] if route.reply is messages.Seat and route.body else []
    headers += [CLUB] if route.takes_club else []
    headers += [TABLE] if _is_for_a_seat(route) else []
    return [
        *(
            {"name": name, "in": "path", "required": True, "schema": _TEXT}
            for name in re.findall(r"{(\w+)}", route.line)
        ),
        *(
            {"name": name, "in": "query", "schema": _properties(kind)[name]}
            for name, kind in route.query.items()
        ),
        *({"name": name, "in": "header", "schema": _TEXT} for name in headers),
    ]


def _properties(kind: type) -> Any:
    return msgspec.json.schema(kind)["$defs"][kind.__name__]["properties"]


def _is_for_a_seat(route: Route) -> bool:
    return bool(re.search(r"/api/seat\b", route.line))


def _is_stream(route: Route) -> bool:
    return route.line.endswith("/events")


def _without_envelope(schema: dict[str, Any], in_path: list[str]) -> None:
    """Remove the fields whose work the path and the headers do over HTTP."""
    for field in ("type", "id", "key", *in_path):
        schema["properties"].pop(field, None)
    schema["required"] = [field for field in schema["required"] if field not in ("type", *in_path)]
