"""The lobby's batch. Like an engine, it answers only after its transaction is on disk."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple, TypeVar

from gamenight.access.checks import Attempt
from gamenight.core import metrics
from gamenight.core.faults import TableFault
from gamenight.errors import GamenightError, InternalError
from gamenight.protocol import OPERATIONS, addresses, codec, lobby
from gamenight.protocol.base import Done, Error, Message
from gamenight.protocol.broker import PeerDisconnected, Welcome
from gamenight.protocol.operation import Who
from gamenight.rules.content import Content
from gamenight.rules.registry import find_game
from gamenight.runtime.content_reader import ContentReader
from gamenight.runtime.guard import guard

from ..common.worker import Envelope, Worker
from ..store import StoreError
from ..store.lobby_fence import LobbyFence
from . import clubs, handlers, library, notifications, overview, players, rooms
from .call import Call, Presence, handle
from .matchmaker import Matchmaker
from .relay import Relay

# Importing the modules registers their handlers.
__all__ = ["Lobby", "clubs", "handlers", "notifications", "overview", "players", "rooms"]

log = logging.getLogger(__name__)

T = TypeVar("T")

MESSAGES_PER_PASS = 2000
PRUNE_S = 600.0  # between looks for guests who never played, and for content that was removed
READ_S = 45.0  # for an uploaded file; `deck add` and `level add` wait for 60 s
CONTENTS_PRUNED_AT_ONCE = 20


class Prepared(NamedTuple):
    """A change to a deck or a level that has been allowed, and whose file has been read."""

    file: Content | GamenightError | None  # or why it is refused; None if it has no file


class Lobby(Worker):
    """Runs the queues, and answers the requests that are not for one table."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        guard.find_crashes()
        self._is_standby = False
        self._fence = LobbyFence(self._store.database)
        self._must_reload = False
        self._reload_queues()
        self._presence: Presence = defaultdict(dict)
        self._relay = Relay(self._store.outbox)
        self._prune_at = self._clock() + PRUNE_S
        self._reader = ContentReader(READ_S)
        self._uploads: dict[asyncio.Task[Prepared], Envelope] = {}
        metrics.gauges["queued_players"] = lambda: len(self._matchmaker.queues.waiters)

    def close(self) -> None:
        self._drop_uploads()
        self._reader.close()

    def next_due(self) -> float:
        if self._must_reload or self._is_standby:
            return float("inf")
        return min(self._matchmaker.queues.next_due(), self._relay.poll_at)

    async def work(self) -> list[codec.Item]:
        batch = self._take_batch()
        if self._is_standby:
            return []  # the broker sends it no requests, and welcomes it again to take over
        envelopes = [envelope for envelope, _ in batch]
        is_due = not self._must_reload and self._clock() >= self._matchmaker.queues.next_due()
        writes = is_due or self._relay.answers or any(map(_writes, envelopes))
        outbox: list[codec.Item] = []
        try:
            if self._must_reload:
                self._reload_queues()
            for envelope, prepared in batch:
                if prepared:
                    await self._save_ahead(envelope, prepared)
            async with self._store.database.transaction() if writes else nullcontext():
                if writes:
                    self._begin_writing()
                for envelope, prepared in batch:
                    self._handle(envelope, prepared, outbox)
                if writes:
                    self._matchmaker.pair(self._clock(), outbox)
                    self._relay.save_answers(self._wall())
        except StoreError as error:
            log.error("%s", error)
            # The queues in memory may be ahead of the store's. A new session on the bus has
            # every waiter claim its ticket again.
            self._must_reload = self.must_reset_session = True
            return [
                (each.sender, each.ref, codec.encode_error(error)) for each in envelopes if each.ref
            ]
        with suppress(StoreError):  # both are tried again
            outbox += self._relay.send_due(self._clock(), self._wall())
            await self._prune()
        return outbox

    def _begin_writing(self) -> None:
        self._store.database.lock_shared_rows()
        if self._fence.check():
            self._reload_queues()  # the lobby before this one may have changed them until now

    async def _prune(self) -> None:
        if self._clock() < self._prune_at:
            return
        self._prune_at = self._clock() + PRUNE_S
        store, now = self._store, self._wall()
        expired = store.players.expired(now, players.PRUNED_AT_ONCE)
        if expired or store.content.prunable(now, 1):
            async with store.database.transaction():
                self._begin_writing()
                players.prune_guests(store, expired, now)
                store.content.prune(now, CONTENTS_PRUNED_AT_ONCE)
            self._prune_at = 0.0  # there may be more

    def _take_batch(self) -> list[tuple[Envelope, Prepared | None]]:
        """Take the new messages, and again each change whose file has now been read."""
        batch: list[tuple[Envelope, Prepared | None]] = []
        for _ in range(min(len(self.inbox), MESSAGES_PER_PASS)):
            envelope = self.inbox.popleft()
            if envelope.caller.is_service or envelope.sender == addresses.BROKER:
                if isinstance(envelope.message, Done | Error):
                    self._relay.on_reply(envelope.ref, envelope.message)
                    continue
                if isinstance(envelope.message, lobby.CheckOutbox):
                    self._relay.poll_at = 0.0
                    continue
            if envelope.sender == addresses.BROKER and isinstance(envelope.message, Welcome):
                self._drop_uploads()  # each is sent again
                self._is_standby = envelope.message.standby
                self._fence.may_take_over = True
            batch.append((envelope, None))
        done = [reading for reading in self._uploads if reading.done()]
        return batch + [(self._uploads.pop(reading), reading.result()) for reading in done]

    def _start_reading(self, envelope: Envelope, change: library.Change) -> None:
        reading = asyncio.create_task(self._read(change))
        reading.add_done_callback(lambda _: self.wake())
        self._uploads[reading] = envelope

    async def _read(self, change: Any) -> Prepared:
        if not hasattr(change, "data"):
            return Prepared(None)
        try:
            game = find_game(change.game)
            return Prepared(await self._reader.read(game, change.data, change.options))
        except GamenightError as error:
            return Prepared(error)

    async def _save_ahead(self, envelope: Envelope, prepared: Prepared) -> None:
        """Store what a change will come to, which is too slow for the batch's transaction."""
        try:
            call = self._call(envelope, prepared, [])
            entry, content, _ = _guarded(library.outcome, envelope.message, call)
        except StoreError:
            raise
        except GamenightError:
            return  # its handler refuses it too
        await self._store.content.save(entry.place.game, content, call.now)

    def _drop_uploads(self) -> None:
        for reading in self._uploads:
            reading.cancel()
        self._uploads.clear()

    def _reload_queues(self) -> None:
        self._matchmaker = Matchmaker(self._store, self._defaults, self._clock(), self._wall)
        self._must_reload = False

    def _call(
        self, envelope: Envelope, prepared: Prepared | None, outbox: list[codec.Item]
    ) -> Call:
        file = prepared.file if prepared else None
        if isinstance(file, GamenightError):
            raise file
        state = self._store, self._keys, self._matchmaker, self._presence, self._wall()
        return Call(envelope.sender, self._identify(envelope).caller, file, *state, outbox)

    def _handle(
        self, envelope: Envelope, prepared: Prepared | None, outbox: list[codec.Item]
    ) -> None:
        if envelope.sender == addresses.BROKER:
            self._on_broker_message(envelope.message)
            return
        has_id = bool(getattr(envelope.message, "request_id", ""))
        if has_id and (reply := self._store.replies.find(envelope.message)):
            outbox.append((envelope.sender, envelope.ref, reply))
            return
        attempt: Attempt | None = None
        try:
            if not prepared:
                attempt = self._checker.check(envelope.caller, envelope.message)
            call = self._call(envelope, prepared, outbox)
            if isinstance(envelope.message, library.Change) and not prepared:
                _guarded(library.target, envelope.message, call)
                self._start_reading(envelope, envelope.message)
                if attempt:
                    attempt.record_reply(Done())
                return
            with self._store.database.savepoint() if _writes(envelope) else nullcontext():
                answer = _guarded(handle, envelope.message, call)
                if has_id:
                    self._store.replies.add(envelope.message, answer, call.now)
            if attempt:
                attempt.record_reply(answer)
            reply = codec.encode(answer)
        except StoreError:
            raise
        except GamenightError as error:
            if attempt:
                attempt.record_refusal(error)
            reply = codec.encode_error(error)
        if envelope.ref:
            outbox.append((envelope.sender, envelope.ref, reply))

    def _is_in_use(self, token: object) -> bool:
        return self._keys.token_hash(str(token)) in self._matchmaker.queues.waiters

    def _on_broker_message(self, message: Message) -> None:
        if isinstance(message, PeerDisconnected):
            self._presence.pop(message.address, None)
            self._matchmaker.forget_peer(message.address)
        elif isinstance(message, Welcome):  # everyone is about to say again where they are
            self._presence.clear()
            self._relay.forget_sent()
            self._reload_queues()


def _guarded(handler: Callable[[Any, Call], T], request: Message, call: Call) -> T:
    """Handle a request, which may run its game's code. A fault there fails only this request."""
    if (operation := OPERATIONS.get(type(request))) and operation.who is Who.CLUB_ADMIN:
        clubs.require_admin(operation, request, call)
    game = getattr(request, "game", "")
    subject = f"{type(request).__name__} {game and find_game(game).name}".lower()
    try:
        return guard.run_unless_banned(subject, handler, request, call)
    except TableFault as fault:
        log.error("%s failed: %s", subject, fault.reason, exc_info=fault.__cause__)
        whose = f"the rules of {find_game(game).title}" if game else "the lobby"
        raise InternalError(f"That cannot be done, because of a fault in {whose}.") from None


def _writes(envelope: Envelope) -> bool:
    operation = OPERATIONS.get(type(envelope.message))
    return operation.writes if operation else isinstance(envelope.message, PeerDisconnected)
