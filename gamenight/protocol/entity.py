"""The messages that any entity takes. An entity, such as a room, has the address `kind/code`."""

from typing import Any

from gamenight.core.model import TableInfo

from .base import Count, Done, Id, Message, Reply, Request, ShortText
from .operation import Operation, Who

ANY_ENTITY = ""  # the sender gives the whole address


class EntityRequest(Request[Reply], frozen=True, kw_only=True):
    """A request to an entity, which carries it out once for each `id`."""

    id: ShortText = ""
    device: ShortText = ""


class EntityUpdate(Message, tag="entity_update", frozen=True):
    """News of an entity, sent once to each peer that follows it."""

    state: Any = None  # in a reply, and when it has changed
    events: list[Any] = []
    seq: int = 0  # the number of the last event
    holds: list[str] = []  # the ids of the peer's follows


@Operation(to=ANY_ENTITY)
class Follow(Request[EntityUpdate], tag="follow", frozen=True):
    """Get an entity's state, its events since `after`, and from then on its updates."""

    id: Id
    after: Count = 0
    invitation: ShortText = ""  # a room's code: follow it as a spectator, who gets no events
    device: ShortText = ""


@Operation(to=ANY_ENTITY)
class Unfollow(Request[Done], tag="unfollow", frozen=True):
    """Stop the updates of the sender's follow that has this id."""

    hold: Id
    is_going: bool = False  # on purpose, so the entity need not wait for them to reconnect


@Operation(to=ANY_ENTITY, who=Who.OPERATOR)
class TableFinished(EntityRequest[Done], tag="table_finished", frozen=True):
    """Tell an entity that one of its tables has ended. It may be told more than once."""

    table: TableInfo
    places: list[int]  # by seat, from 1, and equal for a tie; none if the game was abandoned
    carried: dict[str, Any] = {}  # the game's notes for its next table
    no_shows: list[int] = []  # the seats of those who never came to play
