"""Runs an engine's entities as it runs its tables: handle a batch, commit, and only then answer."""

import logging
import math
from collections.abc import Callable, Mapping
from contextlib import nullcontext

from gamenight.access.checks import Attempt
from gamenight.core import metrics
from gamenight.core.faults import TableFault
from gamenight.errors import (
    GamenightError,
    InternalError,
    Invalid,
    LimitExceeded,
    NotFound,
    Unavailable,
)
from gamenight.protocol import codec
from gamenight.protocol.base import Done, Message
from gamenight.protocol.entity import EntityRequest, Follow, Unfollow

from ...common.worker import Envelope
from ...store import StoreError
from ...store.fenced_journal import JournalKey
from ..reports import players_request_id
from ..table.logs import hash_id
from . import repository
from .context import EntityContext, Follower, Services
from .entity import Entity

log = logging.getLogger(__name__)

TICK_S = 1.0
IDLE_S = 30.0  # before an entity that nobody uses leaves memory
MAX_ENTITIES = 20_000
MAX_FOLLOWERS = 1000  # of one entity
LOADS_AT_ONCE = 20  # of those that nobody has asked for

FAILED = "Something went wrong on the server."


class EntityHost:
    """The entities that are in one engine's memory."""

    def __init__(self, kinds: Mapping[str, type[Entity]], services: Services) -> None:
        """`kinds` is by the prefix of their addresses."""
        self.loaded: dict[str, EntityContext] = {}
        self._kinds = kinds
        self._services = services
        self._touched: dict[EntityContext, None] = {}
        self._outbox: list[codec.Item] = []
        self._adopting: list[str] = []
        self._tick_at = 0.0
        metrics.gauges["entities_in_memory"] = lambda: len(self.loaded)

    def next_due(self) -> float:
        return 0.0 if self._adopting else self._tick_at if self.loaded else math.inf

    def receive(self, envelope: Envelope, attempt: Attempt | None) -> None:
        context = None
        try:
            if isinstance(unfollow := envelope.message, Unfollow):
                if known := self.loaded.get(envelope.table):
                    known.unfollow(envelope.sender, unfollow.hold, unfollow.is_going)
                    if unfollow.is_going:
                        self._tick(envelope.table)
                reply: Message = Done()
            else:
                context = self._open(envelope.table, envelope.message)
                reply = _answer(context, envelope)
            body = codec.encode(reply)
            if attempt:
                attempt.record_reply(reply)
        except Exception as error:
            refusal = self._refusal(envelope.table, error)
            body = codec.encode_error(refusal)
            if attempt:
                attempt.record_refusal(refusal)
        if envelope.ref:
            # Even a refusal waits for the commit, which shows that this copy is the true one.
            outbox = context.outbox if context in self._touched and context else self._outbox
            outbox.append((envelope.sender, envelope.ref, body))

    def keep_only(self, is_ours: Callable[[str], bool]) -> None:
        for address in [address for address in self.loaded if not is_ours(address)]:
            self._drop(address, Unavailable(repository.MOVING))

    def forget_peer(self, address: str | None) -> None:
        for context in self.loaded.values():
            context.unfollow(address)

    def adopt(self, is_ours: Callable[[str], bool], by: float) -> None:
        """Load, over the next batches, the entities that are in use or have something due."""
        self._adopting = list(filter(is_ours, self._services.store.entities.due_before(by)))

    async def work(self) -> list[codec.Item]:
        """Do what is due, commit the batch, and return the messages to send."""
        for address in self._adopting[-LOADS_AT_ONCE:]:
            self._adopting.pop()
            if address not in self.loaded:
                self._tick(address)
        if self.loaded and (now := self._services.clock()) >= self._tick_at:
            self._tick_at = now + TICK_S
            for address in list(self.loaded):
                self._tick(address)
        if self._touched:
            await self._commit()
        outbox, self._outbox = self._outbox, []
        return outbox

    def _open(self, address: str, request: Message | None = None) -> EntityContext:
        if (context := self.loaded.get(address)) is None:
            kind = self._kinds[address[: address.index("/") + 1]]
            if stored := self._services.store.entities.load(address):
                context = repository.load(kind, stored, self._services)
            elif not isinstance(request, kind.created_by):
                raise NotFound(kind.missing)
            elif len(self.loaded) >= MAX_ENTITIES:
                raise LimitExceeded("The server has all the rooms that it can take.")
            else:
                key = JournalKey(self._services.wall(), address)
                context = EntityContext(key, kind(), self._services)
            self.loaded[address] = context
        elif context.is_deleted or (
            context.is_new and not isinstance(request, context.entity.created_by)
        ):
            raise NotFound(context.entity.missing)
        self._touched[context], context.used_at = None, self._services.clock()
        return context

    def _tick(self, address: str) -> None:
        try:
            context = self.loaded.get(address) or self._open(address)
            if not (context.is_new or context.is_deleted):
                context.entity.tick(context)
        except Exception as error:
            self._refusal(address, error)
            return
        is_idle = not context.followers and context.used_at + IDLE_S <= self._services.clock()
        is_due_soon = context.wake_at is not None and context.wake_at < context.now + IDLE_S
        if context.unsaved:
            self._touched[context] = None
        elif is_idle and not is_due_soon and context not in self._touched:
            del self.loaded[address]

    def _refusal(self, address: str, error: Exception) -> GamenightError:
        """The error to answer with. After one that no handler meant, the state is not trusted."""
        if isinstance(error, GamenightError) and not isinstance(error, StoreError | TableFault):
            return error
        if isinstance(error, StoreError):
            log.error("%s: %s", address, error)
        else:
            log.error("%s: %s", address, getattr(error, "reason", "it failed"), exc_info=error)
        self._drop(address, Unavailable("It is being loaded again."))
        return error if isinstance(error, StoreError) else InternalError(FAILED)

    def _drop(self, address: str, why: GamenightError) -> None:
        if context := self.loaded.pop(address, None):
            self._touched.pop(context, None)
            self._outbox += context.abandon(why)

    async def _commit(self) -> None:
        touched, database = list(self._touched), self._services.store.database
        is_dirty = any(context.unsaved for context in touched)
        try:
            async with database.transaction() if is_dirty else nullcontext():
                for context in touched:
                    self._save(context)
        except StoreError as error:
            log.error("%s", error)
            metrics.counts["commit_failures"] += 1
            for context in touched:
                self._drop(context.address, error)
        for context in self._touched:
            self._outbox += context.outbox
            context.outbox = []
            if context.is_deleted or context.is_new:
                del self.loaded[context.address]
                self._outbox += context.abandon(NotFound(context.entity.missing))
        self._touched = {}

    def _save(self, context: EntityContext) -> None:
        try:
            with context.store.database.savepoint() if context.unsaved else nullcontext():
                repository.save(context)
                context.queue_updates()
        except StoreError:
            raise
        except Exception as error:
            self._drop(context.address, self._refusal(context.address, error))


def _answer(context: EntityContext, envelope: Envelope) -> Message:
    entity, request, caller = context.entity, envelope.message, envelope.caller
    player = caller.player.id if caller.player else None
    if isinstance(request, Follow):
        key = envelope.sender, request.id
        if key not in context.followers and len(context.followers) >= MAX_FOLLOWERS:
            raise LimitExceeded("It has all the screens that it can take.")
        entity.on_follow(request, caller, context)
        follower = Follower(*key, None if request.invitation else player, request.invitation)
        return context.follow(follower, request.after)
    if not isinstance(request, EntityRequest):
        raise Invalid("That is a request for a table.")
    id, recorded = request.id, len(context.unsaved)
    id = players_request_id(player, id) if id and player else id
    if id and context.has_applied(id):
        return entity.repeat(request, caller, context)
    reply = entity.handle(request, caller, context)
    if id and len(context.unsaved) > recorded:
        context.unsaved[-1].request = hash_id(id)
        context.note_request(hash_id(id))
    return reply or entity.view(context)
