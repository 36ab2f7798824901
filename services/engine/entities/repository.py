"""Loads entities from the store, and saves them."""

from functools import cache
from typing import Any, Generic, TypeVar, Union

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

from gamenight.errors import Unavailable

from ...store import Store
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
    snapshot, head = rebuild(kind, stored, services.store)
    context = EntityContext(stored.key, snapshot.entity, services)
    context.note_request(snapshot.applied_requests)
    context.head, context.compacted_at, context.wake_at = head, stored.head, stored.wake_at
    return context


def rebuild(kind: type[Entity], stored: StoredEntity, store: Store) -> tuple[Snapshot[Entity], int]:
    """Apply a journal to its stored state. Returns the result, and the last entry's number."""
    snapshots, lines = _decoders(kind)
    snapshot, head = read(snapshots, stored.state, "its state"), stored.head
    for line in store.entities.journal.entries(stored.key, stored.head, lines):
        line.entry.apply(snapshot.entity, line.at)
        snapshot.applied_requests += line.request
        head += 1
    return snapshot, head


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
