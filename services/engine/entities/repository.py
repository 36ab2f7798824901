"""Loads entities from the store, and saves them."""

from functools import cache
from typing import Any, Generic, TypeVar, Union

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

from gamenight.errors import Unavailable

from ...store.entities import StoredEntity
from ...store.journal import read
from .context import EntityContext, Line, Services
from .entity import Entity

T = TypeVar("T")

COMPACT_EVERY = 200  # entries, which bounds both a load and the stored journal
MOVING = "It is moving to another engine."


class Snapshot(Struct, Generic[T], array_like=True):
    entity: T
    applied_requests: bytes = b""


def load(kind: type[Entity], stored: StoredEntity, services: Services) -> EntityContext:
    """Rebuild an entity. Raises `TableFault` if it is damaged."""
    snapshots, lines = _decoders(kind)
    snapshot = read(snapshots, stored.state, "its state")
    context = EntityContext(stored.key, snapshot.entity, services)
    context.applied_requests, context.wake_at = snapshot.applied_requests, stored.wake_at
    context.head = context.compacted_at = stored.head
    for line in services.store.entities.journal.entries(stored.key, stored.head, lines):
        line.entry.apply(context.entity, line.at)
        context.note_request(line.request)
        context.head += 1
    return context


def save(context: EntityContext) -> None:
    """Store an entity's new entries and their effects, inside a transaction and a savepoint.

    Raises `Unavailable` if another engine has written to it.
    """
    entities, entity, key = context.store.entities, context.entity, context.key
    if not context.unsaved:
        if entities.journal.head(key) != context.head:
            raise Unavailable(MOVING)
        return
    exists = context.head or entities.create(key, encode(Snapshot(type(entity)())))
    if not (exists and entities.journal.append(key, context.head, context.unsaved)):
        raise Unavailable(MOVING)
    for write in context.writes:
        write()
    context.head += len(context.unsaved)
    context.unsaved, context.writes = [], []
    if context.is_deleted:
        entities.delete(key)
        return
    if context.must_compact or context.head >= context.compacted_at + COMPACT_EVERY:
        entities.compact(key, context.head, encode(Snapshot(entity, context.applied_requests)))
        context.compacted_at, context.must_compact = context.head, False
    if (due_at := entity.due_at()) != context.wake_at:
        entities.set_wake_time(key.code, due_at)
        context.wake_at = due_at


@cache
def _decoders(kind: Any) -> tuple[Decoder[Any], Decoder[Any]]:
    entries: Any = Union[*kind.entries.__subclasses__()]
    return Decoder(Snapshot[kind]), Decoder(Line[entries])
