"""The registry of a room's request handlers, and the check of who may ask for what."""

from collections.abc import Callable
from typing import Any, TypeVar

from gamenight.access.caller import Caller
from gamenight.errors import Forbidden, Invalid, SignedOut
from gamenight.protocol import OPERATIONS
from gamenight.protocol.base import Message
from gamenight.protocol.operation import Who

from ..entities.context import EntityContext
from .state import RoomState

# It raises its refusal before it records anything. None replies with the room.
Handler = Callable[[RoomState, Any, Caller, EntityContext], Message | None]
H = TypeVar("H", bound=Handler)

NOT_A_MEMBER = "You are not in that room. Join it first."

_HANDLERS: dict[type, Handler] = {}


def handles(kind: type) -> Callable[[H], H]:
    def register(handler: H) -> H:
        _HANDLERS[kind] = handler
        return handler

    return register


def dispatch(
    room: RoomState, request: Message, caller: Caller, context: EntityContext
) -> Message | None:
    if (handler := _HANDLERS.get(type(request))) is None:
        raise Invalid("That is not a request for a room.")
    operation = OPERATIONS[type(request)]
    if operation.who in (Who.MEMBER, Who.HOST) and player_of(caller) not in room.members:
        raise Forbidden(NOT_A_MEMBER)
    if operation.who is Who.HOST and not is_host(room, caller, context):
        name = name_of(room.host, context)
        raise Forbidden(f"Only the host, {name}, can {operation.action}.")
    return handler(room, request, caller, context)


def player_of(caller: Caller) -> str:
    if caller.player is None:
        raise SignedOut("A room is for players. Give a name first, or send your player's key.")
    return caller.player.id


def is_host(room: RoomState, caller: Caller, context: EntityContext) -> bool:
    """Whether the caller may do what the host may. In a club's room its admins may too."""
    player = player_of(caller)
    return player == room.host or context.store.clubs.role(room.scope, player) == "admin"


def name_of(player: str | None, context: EntityContext) -> str:
    return context.profiles([player or ""])[player or ""].name
