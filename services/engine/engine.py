"""An engine's batch: handle the messages, commit in one transaction, and only then answer."""

import heapq
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from gamenight import errors
from gamenight.access.checks import Attempt
from gamenight.bus.rendezvous import owner_of
from gamenight.core import metrics
from gamenight.core.faults import TableFault
from gamenight.errors import GamenightError, InternalError, NotFound, Unavailable
from gamenight.protocol import addresses, codec
from gamenight.protocol import table as requests
from gamenight.protocol.base import Done, Error, Message
from gamenight.protocol.broker import PeerDisconnected, Welcome
from gamenight.protocol.commands import End
from gamenight.rules.effects import Computation
from gamenight.runtime.crash_markers import Crash
from gamenight.runtime.guard import guard

from ..common.worker import Envelope, Worker
from ..store import StoreError
from ..store.journal import EffectResult
from ..store.tables import StoredTable
from . import handlers, stats
from .compute_pool import ComputePool
from .creation import create_table
from .entities.context import Services
from .entities.host import EntityHost
from .jobs import Budgets, Deferred, Job, Jobs, advance, after_the_commit
from .live import LiveTable
from .quarantine import Quarantine
from .rebuild import RulesMissing
from .replay import Replays
from .repository import LoadedTable, TableRepository
from .room.room import Room
from .snapshots import SnapshotCache

log = logging.getLogger(__name__)

POLL_S = 10.0  # between looks in the store for tables to wake
IDLE_S = 30.0  # before an unattended table leaves memory
PASS_S = 0.2  # of work, before a batch commits what it has
MAX_TABLES = 50_000
MAX_WAITING = 1000  # requests, for one table that is busy

ENTITY_KINDS = {addresses.ROOM: Room}

EVICTED = "The table is resting."


class Task(NamedTuple):
    """Something to do at a table: a request, or else a step of the engine's own."""

    envelope: Envelope | None = None
    attempt: Attempt | None = None
    step: Callable[[LiveTable], object] = LiveTable.run_due_timers


class Engine(Worker):
    """Runs the tables and the entities whose codes hash to it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.tables: dict[str, LoadedTable] = {}
        self.compute_pool = ComputePool(self.wake)
        self.jobs = Jobs(self._on_job_done)
        self._cache = SnapshotCache(self._store, self._keys.seats)
        self._repository = TableRepository(self._store, self._cache, self._clock, self._wall)
        self._quarantine = Quarantine(self._store, self._wall)
        self._budgets = Budgets()
        self._replays = Replays(self._store, self._budgets)
        services = Services(self._store, self._keys, self._defaults, self._clock, self._wall)
        self.entities = EntityHost(ENTITY_KINDS, services)
        self._welcome = Welcome(0, "", "")
        self._outbox: list[codec.Item] = []
        self._waiting: dict[str, deque[Task]] = {}  # behind each job
        self._touched: dict[LoadedTable, None] = {}
        self._timers: list[tuple[float, str]] = []  # a heap; `due_at` says which still count
        self._poll_at = 0.0
        self._adopting: deque[str] = deque()
        self._lacking_rules: set[str] = set()
        metrics.counts.update(dict.fromkeys(stats.COUNTS, 0.0))
        metrics.gauges["tables_in_memory"] = lambda: len(self.tables)

    def close(self) -> None:
        self.compute_pool.close()

    def next_due(self) -> float:
        if self._adopting:
            return 0.0
        due = min(self._poll_at, self._timers[0][0]) if self._timers else self._poll_at
        due = min(due, self.entities.next_due())
        return min(due, self._clock() + self.jobs.wait_s()) if self.jobs.running else due

    def forget_requests(self) -> None:
        super().forget_requests()
        for key, tasks in self._waiting.items():
            self._waiting[key] = deque(task for task in tasks if not task.envelope)

    async def work(self) -> list[codec.Item]:
        stop_at = time.monotonic() + PASS_S
        self._budgets.start_batch()
        if self.jobs.running:
            self.jobs.run(has_requests=bool(self.inbox))
        while self.inbox and time.monotonic() < stop_at:
            self._receive(self.inbox.popleft())
        for code, number, value in self.compute_pool.collect():
            if code in self.tables:
                self._submit(code, Task(step=partial(_deliver, number, value)))
        self._fire_timers()
        if self._clock() >= self._poll_at:
            self._poll()
        while self._adopting and time.monotonic() < stop_at:
            if (code := self._adopting.popleft()) not in self.tables and self._owns(code):
                self._submit(code, Task())
        if self._touched:
            await self._commit()
        if self._quarantine.has_work:
            self._outbox += await self._quarantine.commit()
        self._outbox += await self.entities.work()
        outbox, self._outbox = self._outbox, []
        return outbox

    # Messages

    def _receive(self, envelope: Envelope) -> None:
        code, message = envelope.table, envelope.message
        if envelope.sender == addresses.BROKER:
            self._on_broker_message(message)
            return
        if not code and envelope.caller.is_service and isinstance(message, Done | Error):
            return  # another engine's answer to a copy of a request that the outbox has too
        attempt = None
        try:
            attempt = self._checker.check(envelope.caller, message, code)
            task = Task(envelope := self._identify(envelope), attempt)
            if not code:
                raise errors.Invalid("That is not a request for a table.")
        except GamenightError as error:
            self._refuse(Task(envelope, attempt), error, self._outbox)
            return
        if code.startswith(addresses.ENTITIES):
            self.entities.receive(envelope, attempt)
        elif isinstance(message, requests.SetAside):
            self._set_aside(code, TableFault(message.reason))
            self._outbox.append((envelope.sender, envelope.ref, codec.encode(Done())))
        elif isinstance(message, requests.Retry):
            self._quarantine.decide(envelope)
        else:
            self._submit(
                f"{code} replay" if isinstance(message, requests.GetReplay) else code, task
            )

    def _on_broker_message(self, message: Message) -> None:
        if isinstance(message, PeerDisconnected):
            self._forget_peer(message.address)
        elif isinstance(message, Welcome):
            before, self._welcome = self._welcome, message
            for key in [key for key in (*self.tables, *self._waiting) if not self._owns(key)]:
                self.tables.pop(key, None)
                self._cancel(key)
            self.entities.keep_only(self._owns)
            if message.address != before.address:
                self._forget_peer(None)
            self._poll_at = 0.0
            # An engine that has died may have left its table to us, with the same move.
            for crash in guard.find_crashes():
                if crash.table and not crash.is_in_text:
                    self._set_aside(crash.table, TableFault(crash.reason), crash)

    def _forget_peer(self, address: str | None) -> None:
        self.entities.forget_peer(address)
        for loaded in self.tables.values():
            if loaded.live.forget_peer(address):
                self._touched[loaded] = None
        for key, tasks in self._waiting.items():
            if " " not in key and any(t.envelope and t.envelope.sender == address for t in tasks):
                tasks.append(Task(step=lambda live: live.forget_peer(address)))

    def _is_in_use(self, code: object) -> bool:
        loaded = self.tables.get(str(code))
        return loaded is not None and loaded.live.table.status != "over"

    def _owns(self, key: str) -> bool:
        return owner_of(key.partition(" ")[0], self._welcome.engines) == self._welcome.address

    # Tasks, which each table takes in order

    def _submit(self, key: str, task: Task) -> None:
        if (waiting := self._waiting.get(key)) is None:
            self._run(key, task)
        elif len(waiting) < MAX_WAITING or not task.envelope:
            waiting.append(task)
        else:
            self._refuse(task, Unavailable("The table is busy."), self._outbox)

    def _run(self, key: str, task: Task) -> None:
        envelope, outbox = task.envelope, self._outbox
        try:
            self._budgets.check(key)
            if envelope and isinstance(envelope.message, requests.GetReplay):
                page = self._replays.page(envelope.table, envelope.message.after)
                outbox.append((envelope.sender, envelope.ref, codec.encode(page)))
            else:
                loaded = self.tables.get(key) or self._open(key, envelope)
                # Even a refusal waits for the commit, which shows that this copy is the true one.
                outbox, self._touched[loaded] = loaded.live.outbox, None
                if envelope:
                    self._guarded(
                        loaded,
                        handlers.handle,
                        loaded,
                        envelope,
                        self._keys,
                        self._cache,
                        self._store,
                    )
                elif loaded.live.next_lookup():
                    raise after_the_commit()
                else:
                    self._guarded(loaded, task.step, loaded.live)
            if task.attempt:
                task.attempt.record_reply(Done())
        except Deferred as deferred:
            self._waiting.setdefault(key, deque()).appendleft(task)
            self.jobs.start(key, deferred.job)
        except TableFault as fault:
            self._set_aside(key, fault)
            self._refuse(task, fault, self._outbox)
        except GamenightError as error:
            self._refuse(task, error, outbox)
            if not envelope and isinstance(error, RulesMissing | StoreError):
                log.error("table %s: %s", key, error)
            if isinstance(error, RulesMissing):
                self._lacking_rules.add(key)

    def _guarded(
        self, loaded: LoadedTable, function: Callable[..., object], *arguments: object
    ) -> None:
        """Run a table's game code under the guard, and charge the table for the time."""
        live, began_at = loaded.live, time.monotonic()
        try:
            guard.run(f"{live.code} {live.table.moves}", function, *arguments)
        finally:
            if (took_s := time.monotonic() - began_at) > 0.001:
                loaded.checkpoint.work_s += self._budgets.charge(live.code, took_s)

    def _refuse(self, task: Task, error: GamenightError, outbox: list[codec.Item]) -> None:
        if task.attempt:
            task.attempt.record_refusal(error)
        match error, task.envelope:
            case InternalError(), Envelope(message=requests.AdminCommand(do=End())) as envelope if (
                envelope.table not in self.tables
            ):
                self._quarantine.decide(envelope)
            case _, Envelope() as envelope:
                outbox.append((envelope.sender, envelope.ref, codec.encode_error(error)))

    def _on_job_done(self, key: str, error: GamenightError | None) -> None:
        if isinstance(error, TableFault) and " " not in key:
            self._set_aside(key, error)
        elif error:
            self._drop(key, error)
        else:
            tasks = self._waiting[key]
            while tasks and key not in self.jobs.running:
                self._run(key, tasks.popleft())
            if key not in self.jobs.running:
                self._waiting.pop(key, None)

    # Tables coming into memory, and leaving it

    def _open(self, code: str, envelope: Envelope | None) -> LoadedTable:
        self._quarantine.check(code)
        if stored := self._store.tables.load(code):
            if advance(code, job := self._load(stored)) is not None:
                raise Deferred(job)
        elif envelope and isinstance(create := envelope.message, requests.Create):
            if len(self.tables) >= MAX_TABLES:
                raise errors.LimitExceeded("The server has all the tables that it can take.")
            settings = self._store, self._keys, self._defaults
            table = create_table(code, envelope.caller, create, *settings)
            self.tables[code] = LoadedTable(LiveTable(table, self._clock, 0.0))
        else:
            raise NotFound(f"There is no table {code}.")
        return self.tables[code]

    def _load(self, stored: StoredTable) -> Job:
        self.tables[stored.key.code] = loaded = yield from self._repository.load(stored)
        self._touched[loaded] = None

    def _set_aside(self, code: str, fault: TableFault, crash: Crash | None = None) -> None:
        self._quarantine.add(code, fault, crash)
        self._drop(code, fault)
        released = requests.Released("", fault.code, str(fault))
        self._outbox.append((addresses.PUBLISH + addresses.TABLE + code, 0, codec.encode(released)))

    def _drop(self, key: str, why: GamenightError) -> None:
        """Take a table out of memory, and refuse whatever of its work is not committed."""
        if loaded := self.tables.pop(key, None):
            self._touched.pop(loaded, None)
            self._outbox += loaded.live.abandon(why)
        for task in self._cancel(key):
            self._refuse(task, why, self._outbox)

    def _cancel(self, key: str) -> list[Task]:
        """Stop a table's background work, and return the tasks that were waiting for it."""
        self.compute_pool.cancel(key)
        self.jobs.running.pop(key, None)
        waiting = self._waiting.pop(key, deque())
        tasks = list(waiting)
        waiting.clear()  # `_on_job_done` may be working through it
        return tasks

    def _fire_timers(self) -> None:
        now = self._clock()
        while self._timers and self._timers[0][0] <= now:
            due_at, code = heapq.heappop(self._timers)
            loaded = self.tables.get(code)
            if loaded and loaded.due_at == due_at:
                loaded.due_at = None
                self._submit(code, Task())

    def _poll(self) -> None:
        now = self._clock()
        self._poll_at = now + POLL_S
        for code, loaded in list(self.tables.items()):
            soon = loaded.wake_at is not None and loaded.wake_at < self._wall() + 2 * POLL_S
            is_busy = loaded in self._touched or code in self._waiting
            if not (soon or is_busy) and loaded.used_at + IDLE_S <= now:
                self._drop(code, NotFound(EVICTED))
        try:
            due = self._store.tables.due_before(self._wall() + POLL_S)
            self.entities.adopt(self._owns, self._wall() + POLL_S)
        except StoreError as error:
            log.error("%s", error)
            return
        self._adopting = deque(code for code in due if code not in self._lacking_rules)

    # The commit

    async def _commit(self) -> None:
        touched, self._touched = self._touched, {}
        dirty = {loaded for loaded in touched if loaded.is_dirty}
        failed: dict[LoadedTable, GamenightError] = {}
        began_at = time.perf_counter()
        try:
            async with self._store.database.transaction() if dirty else nullcontext():
                appended = self._repository.append_batch(touched)
                for loaded in touched:
                    try:
                        if loaded in dirty:
                            is_appended = loaded.live.code in appended
                            self._guarded(loaded, self._repository.save, loaded, is_appended)
                        else:
                            self._repository.check_current(loaded)
                    except StoreError:
                        raise
                    except GamenightError as error:
                        failed[loaded] = error
        except StoreError as error:
            log.error("%s", error)
            failed = dict.fromkeys(touched, error) | failed
            metrics.counts["commit_failures"] += 1
        if dirty and len(failed) < len(touched):
            metrics.counts["commits"] += 1
            metrics.counts["commit_seconds"] += time.perf_counter() - began_at
        for loaded in touched:
            live, failure = loaded.live, failed.get(loaded)
            if self.tables.get(live.code) is not loaded:  # it has gone to another engine
                self._outbox += live.abandon(failure) if failure else live.committed()
            elif isinstance(failure, TableFault):
                self._set_aside(live.code, failure)
            elif failure:
                self._drop(live.code, failure)
            else:
                self._outbox += live.committed()
                stats.record_commit(live)
                if loaded in dirty and loaded.can_evict and live.code not in self._waiting:
                    self._drop(live.code, NotFound(EVICTED))
                else:
                    self._schedule(loaded)

    def _schedule(self, loaded: LoadedTable) -> None:
        live = loaded.live
        loaded.used_at = now = self._clock()
        if (due := live.next_due()) is not None:
            due_at = now + max(due - live.now(), 0.001)
            if loaded.due_at is None or due_at < loaded.due_at - 0.001:
                loaded.due_at = due_at
                heapq.heappush(self._timers, (due_at, live.code))
        if live.table.result:
            self.compute_pool.cancel(live.code)
        for number, effect in live.table.match.effects.items():
            if isinstance(effect, Computation):
                self.compute_pool.start(live.code, number, effect)


def _deliver(number: int, value: Callable[[], object], live: LiveTable) -> None:
    if number in live.table.match.effects:
        try:
            answer = value()
        except Exception as error:
            raise TableFault(f"a computation failed: {error}") from None
        live.record(EffectResult(number, answer))
