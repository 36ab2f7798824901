"""All the requests of the web API: those declared here, and those derived from the bus's."""

from functools import cache
from typing import Any, Union

from msgspec import NODEFAULT, Struct, defstruct, structs

from gamenight.protocol import OPERATIONS, addresses
from gamenight.protocol.base import Done
from gamenight.protocol.operation import Operation

from . import follow, library, overview, players, queries, requests, rooms, tournaments
from .endpoint import DECLARED, Endpoint, Request, SeatRequest, WebSession

# Importing the modules declares their requests.
__all__ = [
    "ENDPOINTS",
    "AnyRequest",
    "follow",
    "library",
    "overview",
    "players",
    "queries",
    "requests",
    "rooms",
    "tournaments",
]


def _derive_command(operation: Operation) -> None:
    async def run(self: SeatRequest, session: WebSession) -> None:
        await session.send_command(_for_bus(operation, self), self.bus_id)

    Endpoint()(_request_type(operation, SeatRequest, run))


def _derive_query(operation: Operation) -> None:
    result = None if operation.reply is Done else _result_type(operation.reply)

    async def run(self: Request, session: WebSession) -> Struct | None:
        reply = await session.requester.call(_for_bus(operation, self))
        return result(*structs.astuple(reply)) if result else None

    takes_club = "club" in operation.kind.__struct_fields__
    endpoint = Endpoint(result, operation.http, (200 if result else 204,), takes_club)
    endpoint(_request_type(operation, Request, run))


@cache
def _result_type(reply: type[Struct]) -> type[Struct]:
    """A reply as the web gives it: with no tag, and with none of its fields left out."""
    fields = [(each.name, each.type) for each in structs.fields(reply)]
    return defstruct(_class_name(str(reply.__struct_config__.tag)), fields)


def _request_type(operation: Operation, base: type[Request], run: object) -> Any:
    """Make a request with an operation's fields, less those that are the session's."""
    fields = [
        (each.name, each.type, *([] if each.default is NODEFAULT else [each.default]))
        for each in structs.fields(operation.kind)
        if each.name not in operation.hidden_fields
    ]
    members = {"run": run, "__doc__": operation.summary}
    name = _class_name(operation.name)
    return defstruct(name, fields, bases=(base,), namespace=members, tag=operation.name)  # type: ignore[arg-type]


def _for_bus(operation: Operation, request: Request) -> Any:
    given = structs.asdict(request)
    return operation.kind(**{n: given[n] for n in operation.kind.__struct_fields__ if n in given})


def _class_name(tag: str) -> str:
    return tag.title().replace("_", "")


_declared_here = {kind.__struct_config__.tag for kind in DECLARED}
for _operation in OPERATIONS.values():
    if _operation.is_for_seats and _operation.name not in _declared_here:
        _derive_command(_operation)
    elif _operation.http and _operation.to == addresses.LOBBY:
        _derive_query(_operation)

ENDPOINTS = DECLARED
AnyRequest: Any = Union[*ENDPOINTS]
