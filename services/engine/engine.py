"""An engine's batch: handle the messages, commit in one transaction, and only then answer."""

import heapq
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVarTuple

from gamenight import errors
from gamenight.access.caller import Caller
from gamenight.bus.rendezvous import owner_of
from gamenight.core import metrics
from gamenight.core.sanitize import clean_name
from gamenight.errors import GamenightError, InternalError, NotFound, Unavailable
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Done, Message
from gamenight.protocol.broker import PeerDisconnected, Welcome
from gamenight.protocol.commands import End
from gamenight.protocol.table import AdminCommand, Create, GetReplay
from gamenight.rules.effects import Computation
from gamenight.rules.options import resolve_options, split_options
from gamenight.rules.registry import find_game

from ..common.worker import Envelope, Worker
from ..store import StoreError
from ..store.journal import EffectResult, TableSpec
from . import handlers, stats
from .compute_pool import ComputePool
from .live import LiveTable
from .replay import replay
from .repository import MOVING, LoadedTable, TableRepository

log = logging.getLogger(__name__)

Ts = TypeVarTuple("Ts")

POLL_S = 10.0  # between looks in the store for tables to wake
IDLE_S = 30.0  # before an unattended table leaves memory
PASS_S = 0.2  # of work, before a batch commits what it has
MAX_TABLES = 50_000

EVICTED = "The table is resting."


class Engine(Worker):
    """Runs the tables whose codes hash to it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.tables: dict[str, LoadedTable] = {}
        self.compute_pool = ComputePool(self.wake)
        self._repository = TableRepository(self._store, self._clock, self._wall)
        self._welcome = Welcome(0, "", "")
        self._touched: dict[LoadedTable, None] = {}
        self._timers: list[tuple[float, str]] = []  # a heap; `due_at` says which still count
        self._poll_at = 0.0
        self._adopting: deque[str] = deque()
        self._unloadable: set[str] = set()
        self._to_close: list[tuple[Envelope, str]] = []
        metrics.counts.update(dict.fromkeys(stats.COUNTS, 0.0))
        metrics.gauges["tables_in_memory"] = lambda: len(self.tables)

    def close(self) -> None:
        self.compute_pool.close()

    def next_due(self) -> float:
        if self._adopting:
            return 0.0
        return min(self._poll_at, self._timers[0][0]) if self._timers else self._poll_at

    async def work(self) -> list[codec.Item]:
        outbox: list[codec.Item] = []
        stop_at = time.monotonic() + PASS_S
        while self.inbox and time.monotonic() < stop_at:
            self._handle(self.inbox.popleft(), outbox)
        for finished in self.compute_pool.collect():
            self._deliver(*finished)
        self._fire_timers()
        if self._clock() >= self._poll_at:
            self._poll(outbox)
        while self._adopting and time.monotonic() < stop_at:
            self._adopt(self._adopting.popleft())
        await self._commit(outbox)
        while self._to_close:
            outbox.append(await self._close_unloadable(*self._to_close.pop()))
        return outbox

    # Messages

    def _handle(self, envelope: Envelope, outbox: list[codec.Item]) -> None:
        sender, ref, message, code = envelope.sender, envelope.ref, envelope.message, envelope.table
        if sender == addresses.BROKER:
            self._on_broker_message(message)
            return
        attempt = None
        try:
            attempt = self._checker.check(envelope.caller, message, code)
            if code and isinstance(message, GetReplay):
                outbox.append((sender, ref, codec.encode(replay(self._store, code, message.after))))
                return
            loaded = self.tables.get(code) or self._open(envelope)
            # Even a refusal waits for the commit, which shows that this copy is the true one.
            outbox = loaded.live.outbox
            self._run_step(loaded, handlers.handle, envelope, self._keys)
            if attempt:
                attempt.record_reply(Done())
        except GamenightError as error:
            if attempt:
                attempt.record_refusal(error)
            match error, message:
                case InternalError(), AdminCommand(id, End()) if code not in self.tables:
                    self._to_close.append((envelope, id))
                case _:
                    outbox.append((sender, ref, codec.encode_error(error)))

    async def _close_unloadable(self, envelope: Envelope, id: str) -> codec.Item:
        try:
            async with self._store.database.transaction():
                self._repository.close_unloadable(envelope.table, id)
        except GamenightError as error:
            return envelope.sender, envelope.ref, codec.encode_error(error)
        return envelope.sender, envelope.ref, codec.encode(Done())

    def _is_in_use(self, code: object) -> bool:
        loaded = self.tables.get(str(code))
        return loaded is not None and loaded.live.table.status != "over"

    def _on_broker_message(self, message: Message) -> None:
        if isinstance(message, PeerDisconnected):
            self._forget_peer(message.address)
        elif isinstance(message, Welcome):
            before, self._welcome = self._welcome, message
            for code in [code for code in self.tables if not self._owns(code)]:
                del self.tables[code]
            if message.address != before.address:
                self._forget_peer(None)
            self._poll_at = 0.0

    def _forget_peer(self, address: str | None) -> None:
        for loaded in self.tables.values():
            if loaded.live.forget_peer(address):
                self._touched[loaded] = None

    def _open(self, envelope: Envelope) -> LoadedTable:
        code, message = envelope.table, envelope.message
        if not code:
            raise errors.Invalid("That is not a request for a table.")
        try:
            loaded = self._repository.load(code)
        except NotFound:
            if not isinstance(message, Create):
                raise
            loaded = self._repository.create(self._new_spec(code, envelope.caller, message))
        self.tables[code] = loaded
        return loaded

    def _new_spec(self, code: str, caller: Caller, create: Create) -> TableSpec:
        if len(self.tables) >= MAX_TABLES:
            raise errors.LimitExceeded("The server has all the tables that it can take.")
        if create.name or not caller.is_service:
            clean_name(create.name)
        game = find_game(create.game)
        options = resolve_options(game, {**self._defaults.get(game.name, {}), **create.options})
        scope = self._store.clubs.scope(self._keys, create.club)
        game.check_options(
            split_options(game, options)[0], self._store.content.for_game(game, scope)
        )
        return TableSpec.new(
            code, game, options, [], listed=create.listed, queued=False, scope=scope
        )

    def _run_step(
        self, loaded: LoadedTable, step: Callable[[LiveTable, *Ts], None], *arguments: *Ts
    ) -> None:
        """Run a step at a table. An exception in its game's rules stops that table only."""
        self._touched[loaded] = None
        try:
            step(loaded.live, *arguments)
        except GamenightError:
            raise
        except Exception:
            self._repository.close_crashed(loaded)
            raise InternalError("The game's rules failed, and the table is closed.") from None

    # Background work

    def _deliver(self, code: str, effect: int, value: Callable[[], object]) -> None:
        loaded = self.tables.get(code)
        if loaded and effect in loaded.live.table.match.effects:
            self._run_background_step(
                loaded, lambda live: live.record(EffectResult(effect, value()))
            )

    def _fire_timers(self) -> None:
        now = self._clock()
        while self._timers and self._timers[0][0] <= now:
            due_at, code = heapq.heappop(self._timers)
            loaded = self.tables.get(code)
            if loaded and loaded.due_at == due_at:
                loaded.due_at = None
                self._run_background_step(loaded, LiveTable.run_due_timers)

    def _run_background_step(self, loaded: LoadedTable, step: Callable[[LiveTable], None]) -> None:
        try:
            self._run_step(loaded, step)
        except GamenightError as error:
            # Words from the rules may name a card.
            said = error if isinstance(error, InternalError | Unavailable) else type(error).__name__
            log.warning("table %s: %s", loaded.live.code, said)

    def _poll(self, outbox: list[codec.Item]) -> None:
        now = self._clock()
        self._poll_at = now + POLL_S
        for loaded in list(self.tables.values()):
            soon = loaded.wake_at is not None and loaded.wake_at < self._wall() + 2 * POLL_S
            if not soon and loaded.used_at + IDLE_S <= now and loaded not in self._touched:
                outbox += self._drop(loaded, NotFound(EVICTED))
        try:
            due_codes = self._store.tables.due_before(self._wall() + POLL_S)
        except StoreError as error:
            log.error("%s", error)
            return
        self._adopting = deque(code for code in due_codes if code not in self.tables)

    def _adopt(self, code: str) -> None:
        if code not in self.tables and code not in self._unloadable and self._owns(code):
            try:
                self.tables[code] = loaded = self._repository.load(code)
                self._touched[loaded] = None
            except GamenightError as error:
                log.error("table %s: %s", code, error)
                if not isinstance(error, StoreError):
                    self._unloadable.add(code)

    def _owns(self, code: str) -> bool:
        return owner_of(code, self._welcome.engines) == self._welcome.address

    # The commit

    async def _commit(self, outbox: list[codec.Item]) -> None:
        touched, self._touched = self._touched, {}
        if not touched:
            return
        repository, failure = self._repository, None
        dirty = {loaded for loaded in touched if loaded.is_dirty}
        began_at = time.perf_counter()
        try:
            async with self._store.database.transaction() if dirty else nullcontext():
                saved = {
                    loaded
                    for loaded in touched
                    if (
                        repository.save(loaded)
                        if loaded in dirty
                        else repository.is_current(loaded)
                    )
                }
        except StoreError as error:
            log.error("%s", error)
            saved, failure = set(), error
            metrics.counts["commit_failures"] += 1
        if dirty and saved:
            metrics.counts["commits"] += 1
            metrics.counts["commit_seconds"] += time.perf_counter() - began_at
        for loaded in touched:
            if loaded in saved:
                outbox += loaded.live.committed()
                stats.record_commit(loaded.live)
                if loaded in dirty and loaded.can_evict:
                    self._drop(loaded, NotFound(EVICTED))
                else:
                    self._schedule(loaded)
            else:
                outbox += self._drop(loaded, failure or Unavailable(MOVING))

    def _schedule(self, loaded: LoadedTable) -> None:
        live = loaded.live
        loaded.used_at = now = self._clock()
        if (due := live.next_due()) is not None:
            due_at = now + max(due - live.now(), 0.001)
            if loaded.due_at is None or due_at < loaded.due_at - 0.001:
                loaded.due_at = due_at
                heapq.heappush(self._timers, (due_at, live.code))
        for number, effect in live.table.match.effects.items():
            if isinstance(effect, Computation):
                self.compute_pool.start(live.code, number, effect)

    def _drop(self, loaded: LoadedTable, why: GamenightError) -> list[codec.Item]:
        if self.tables.get(loaded.live.code) is loaded:
            del self.tables[loaded.live.code]
        return loaded.live.abandon(why)
