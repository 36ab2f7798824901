"""What an engine needs of a kind of entity."""

from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from gamenight.access.caller import Caller
from gamenight.protocol.base import Message
from gamenight.protocol.entity import EntityRequest, Follow

if TYPE_CHECKING:
    from .context import EntityContext, Follower


class EntityEntry(Struct, tag_field="type", frozen=True, omit_defaults=True):
    """A change to an entity, as its journal has it. Tags never change; fields are only added."""

    def apply(self, entity: Any, at: float) -> None:
        """Make the change, at a time in seconds since 1970. It is replayed, so it does no I/O."""
        raise NotImplementedError


class Entity(Struct):
    """An entity's state, which is stored as it is: fields are only ever added, with defaults.

    It changes only by the entries that `context.record` applies. The methods below are not
    replayed, so they may read the store, and may change from release to release.
    """

    entries: ClassVar[type[EntityEntry]]  # the base class of its entries
    created_by: ClassVar[tuple[type, ...]]  # the requests that may find nothing at the address
    missing: ClassVar[str]  # the refusal that any other then gets

    def handle(
        self, request: EntityRequest[Any], caller: Caller, context: "EntityContext"
    ) -> Message | None:
        """Carry out a request that is no repeat, or raise the refusal. None replies with `view`."""
        raise NotImplementedError

    def repeat(
        self, request: EntityRequest[Any], caller: Caller, context: "EntityContext"
    ) -> Message:
        """Answer a request that has been carried out already."""
        raise NotImplementedError

    def view(self, context: "EntityContext") -> Message:
        """Return the state that its followers get."""
        raise NotImplementedError

    def events(self, after: int, context: "EntityContext") -> list[Any]:
        """Return the events that it still has, from the one after a number."""
        return []

    def last_event(self) -> int:
        return 0

    def on_follow(self, follow: Follow, caller: Caller, context: "EntityContext") -> None:
        """Raise to refuse a follower."""

    def check_follower(self, follower: "Follower") -> None:
        """Raise the error that ends a follow, if its follower no longer belongs."""

    def tick(self, context: "EntityContext") -> None:
        """Do whatever is due. It is called about every second while the entity is loaded."""

    def due_at(self) -> float | None:
        """Return when it must be loaded for a `tick`, in seconds since 1970; 0 is always."""
        return None
