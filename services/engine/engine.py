"""An engine's pass: take in what has come, commit it in one transaction, and only then answer."""

import heapq
import logging
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import TypeVarTuple

from gamenight.access.control import AccessControl
from gamenight.bus.keys import Keys
from gamenight.bus.rendezvous import owner_of
from gamenight.core import metrics
from gamenight.core.sanitize import clean_name
from gamenight.errors import (
    GamenightError,
    InternalError,
    Invalid,
    LimitExceeded,
    NotFound,
    Unavailable,
)
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Done, Message
from gamenight.protocol.broker import PeerDisconnected, Welcome
from gamenight.protocol.commands import End
from gamenight.protocol.table import AdminCommand, Create, Replay
from gamenight.rules.effects import Computation
from gamenight.rules.options import resolve_options, split_options
from gamenight.rules.registry import find_game

from ..common.vetting import Vetting, count_refusal
from ..common.worker import Envelope, Worker
from ..store import Store, StoreError
from ..store.journal import EffectResult, TableSpec
from . import handlers, stats
from .compute_pool import ComputePool, Finished
from .live import LiveTable
from .replay import replay
from .repository import MOVING, LoadedTable, TableRepository

log = logging.getLogger(__name__)

Ts = TypeVarTuple("Ts")

POLL_S = 10.0  # between looks in the store for tables to wake
IDLE_S = 30.0  # before an unattended table leaves memory
PASS_S = 0.2  # of work, before a pass commits what it has
MAX_TABLES = 50_000

RESTING = "The table is resting."


class Engine(Worker):
    def __init__(
        self,
        store: Store,
        keys: Keys,
        defaults: Mapping[str, Mapping[str, str]],
        clock: Callable[[], float],
        wall: Callable[[], float] = time.time,
        access: AccessControl | None = None,
    ) -> None:
        super().__init__()
        self.tables: dict[str, LoadedTable] = {}
        self.compute_pool = ComputePool(self.wake)
        self._store = store
        self._keys = keys
        self._vetting = Vetting(access or AccessControl(), self._is_unfinished)
        self._defaults = defaults
        self._clock = clock
        self._wall = wall
        self._repository = TableRepository(store, clock, wall)
        self._welcome = Welcome(0, "", "")
        self._touched: dict[LoadedTable, None] = {}
        self._timers: list[tuple[float, str]] = []  # a heap; `Kept.due_at` says which still count
        self._poll_at = 0.0
        self._adopting: deque[str] = deque()
        self._unloadable: set[str] = set()
        self._to_close: list[tuple[Envelope, str]] = []
        metrics.counts.update(dict.fromkeys(stats.COUNTS, 0.0))
        metrics.gauges["tables_in_memory"] = lambda: len(self.tables)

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
            self._deliver(finished)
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
            self._hear_broker(message)
            return
        guess = None
        try:
            guess = self._vetting.check(envelope)
            if code and isinstance(message, Replay):
                outbox.append((sender, ref, codec.encode(replay(self._store, code, message.after))))
                return
            loaded = self.tables.get(code) or self._open(code, sender, message)
            outbox = (
                loaded.live.outbox
            )  # even a refusal waits to learn that this copy is the true one
            self._guarded(loaded, handlers.serve, envelope, self._keys)
            if guess:
                guess.hit()
        except GamenightError as error:
            count_refusal(guess, error)
            if (
                isinstance(error, InternalError)
                and code not in self.tables
                and (id := _ending(envelope))
            ):
                self._to_close.append((envelope, id))
            else:
                outbox.append((sender, ref, codec.encode_error(error)))

    async def _close_unloadable(self, envelope: Envelope, id: str) -> codec.Item:
        try:
            async with self._store.database.transaction():
                self._repository.close_unloadable(envelope.table, id)
        except GamenightError as error:
            return envelope.sender, envelope.ref, codec.encode_error(error)
        return envelope.sender, envelope.ref, codec.encode(Done())

    def _is_unfinished(self, code: object) -> bool:
        loaded = self.tables.get(str(code))
        return loaded is not None and loaded.live.table.status != "over"

    def _hear_broker(self, message: Message) -> None:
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

    def _open(self, code: str, sender: str, message: Message) -> LoadedTable:
        if not code:
            raise Invalid("That is not a request for a table.")
        try:
            loaded = self._repository.load(code)
        except NotFound:
            if not isinstance(message, Create):
                raise
            loaded = self._repository.create(self._spec(code, sender, message))
        self.tables[code] = loaded
        return loaded

    def _spec(self, code: str, sender: str, create: Create) -> TableSpec:
        if len(self.tables) >= MAX_TABLES:
            raise LimitExceeded("The server has all the tables that it can take.")
        if create.name or not sender.startswith(addresses.SERVICE):
            clean_name(create.name)
        game = find_game(create.game)
        options = resolve_options(game, {**self._defaults.get(game.name, {}), **create.options})
        scope = self._store.clubs.scope(self._keys, create.club)
        game.check_options(split_options(game, options)[0], self._store.content.of(game, scope))
        return TableSpec.new(
            code, game, options, [], listed=create.listed, queued=False, scope=scope
        )

    def _guarded(
        self, loaded: LoadedTable, step: Callable[[LiveTable, *Ts], None], *arguments: *Ts
    ) -> None:
        """An exception in a game's rules stops that table only."""
        self._touched[loaded] = None
        try:
            step(loaded.live, *arguments)
        except GamenightError:
            raise
        except Exception:
            self._repository.close_crashed(loaded)
            raise InternalError("The game's rules failed, and the table is closed.") from None

    # What nobody asked for

    def _deliver(self, finished: Finished) -> None:
        loaded = self.tables.get(finished.code)
        if loaded and finished.effect in loaded.live.table.match.effects:
            self._run_background_step(
                loaded, lambda live: live.record(EffectResult(finished.effect, finished.value()))
            )

    def _fire_timers(self) -> None:
        now = self._clock()
        while self._timers and self._timers[0][0] <= now:
            due_at, code = heapq.heappop(self._timers)
            loaded = self.tables.get(code)
            if loaded and loaded.due_at == due_at:
                loaded.due_at = None
                self._run_background_step(loaded, LiveTable.do_what_is_due)

    def _run_background_step(self, loaded: LoadedTable, step: Callable[[LiveTable], None]) -> None:
        try:
            self._guarded(loaded, step)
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
                outbox += self._drop(loaded, NotFound(RESTING))
        try:
            waking = self._store.tables.due_before(self._wall() + POLL_S)
        except StoreError as error:
            log.error("%s", error)
            return
        self._adopting = deque(code for code in waking if code not in self.tables)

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
        repository, excuse = self._repository, None
        with_news = {loaded for loaded in touched if loaded.is_dirty}
        began_at = time.perf_counter()
        try:
            async with self._store.database.transaction() if with_news else nullcontext():
                saved = {
                    loaded
                    for loaded in touched
                    if (
                        repository.save(loaded)
                        if loaded in with_news
                        else repository.is_current(loaded)
                    )
                }
        except StoreError as error:
            log.error("%s", error)
            saved, excuse = set(), error
            metrics.counts["commit_failures"] += 1
        if with_news and saved:
            metrics.counts["commits"] += 1
            metrics.counts["commit_seconds"] += time.perf_counter() - began_at
        for loaded in touched:
            if loaded in saved:
                outbox += loaded.live.committed()
                stats.note(loaded.live)
                if loaded in with_news and loaded.can_evict:
                    self._drop(loaded, NotFound(RESTING))
                else:
                    self._schedule(loaded)
            else:
                outbox += self._drop(loaded, excuse or Unavailable(MOVING))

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


def _ending(envelope: Envelope) -> str | None:
    """The id of the operator's order to end a table, if that is what it is."""
    match envelope.message:
        case AdminCommand(id, End()) if envelope.sender.startswith(addresses.SERVICE):
            return id
    return None
