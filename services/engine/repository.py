"""Loads tables from the store, and saves them. Its callers run it under the guard."""

import logging
import time
from collections.abc import Callable, Generator, Hashable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from gamenight.core.faults import TableFault
from gamenight.core.model import TableInfo
from gamenight.errors import GamenightError, Unavailable
from gamenight.protocol import addresses
from gamenight.protocol.broker import Beat
from gamenight.protocol.table import Listed
from gamenight.runtime.guard import guard

from ..store import Store, StoreError
from ..store.fenced_journal import JournalKey
from ..store.journal import EffectResult, Expire, PublicRecord, TableSpec
from ..store.rating import Exit
from ..store.tables import AWAKE, STALE_S, StoredTable
from .live import LiveTable
from .rebuild import apply_journal, new_table
from .snapshots import PUBLIC, Checkpoint, SnapshotCache
from .table.table import Table
from .turn_notices import TurnNotices
from .updates import public_view

log = logging.getLogger(__name__)

MAX_LOOKUPS_AT_ONCE = 100
MOVING = "The table is moving to another engine."


@dataclass(eq=False, slots=True)
class LoadedTable:
    """A live table, and what the store has of it."""

    live: LiveTable
    key: JournalKey | None = None  # until it is created
    head: int = 0
    wake_at: float | None = AWAKE
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    info: TableInfo | None = None
    used_at: float = 0.0
    due_at: float | None = None
    summarised_at: float = 0.0
    waiting_on: Sequence[int] = ()
    notices: TurnNotices = field(default_factory=TurnNotices)

    @property
    def is_dirty(self) -> bool:
        live = self.live
        if live.unsaved or self.key is None or self.checkpoint.unsaved or live.next_lookup():
            return True
        return (self.wake_at == AWAKE and not _is_awake(live)) or self.notices.is_stale(live)

    @property
    def can_evict(self) -> bool:
        """Whether the game is over, and everyone has gone."""
        live = self.live
        return self.wake_at is None and live.table.status == "over" and not live.connections


class TableRepository:
    def __init__(
        self,
        store: Store,
        cache: SnapshotCache,
        clock: Callable[[], float],
        wall: Callable[[], float],
    ) -> None:
        self._store = store
        self._cache = cache
        self._clock = clock
        self._wall = wall

    def load(self, stored: StoredTable) -> Generator[None, None, LoadedTable]:
        """Rebuild a table from its snapshot and the rest of its journal, yielding at each entry."""
        table = self._cache.load(stored.spec) or new_table(stored.spec)
        checkpoint = Checkpoint(table.head, table.head)
        began_at = time.thread_time()
        for _ in apply_journal(self._store, stored.key, table):
            checkpoint.work_s += time.thread_time() - began_at
            if checkpoint.is_due(table):
                self._cache.take(table, checkpoint)
            yield
            began_at = time.thread_time()
        # Only a table that was put to sleep has time to make up, and only until it was to wake.
        slept_s = min(self._wall(), stored.wake_at or 0) - stored.updated_at
        live = LiveTable(table, self._clock, table.head_at + max(0.0, slept_s))
        # Its last engine may have committed an update and not lived to publish it.
        live.publish(Beat(table.public.seq))
        loaded = LoadedTable(live, stored.key, table.head, stored.wake_at, checkpoint)
        loaded.notices.load(live, self._store)
        if stored.expires_at is not None and stored.expires_at <= self._wall():
            live.record(Expire())
        return loaded

    def check_current(self, loaded: LoadedTable) -> None:
        """Raise `Unavailable` if another engine has written to the table."""
        if loaded.key is None or self._store.tables.head(loaded.key) != loaded.head:
            raise Unavailable(MOVING)

    def append_batch(self, tables: Iterable[LoadedTable]) -> set[str]:
        """On PostgreSQL, append in one statement the entry of each table that has just one.

        That saves a round trip for each. Returns their codes, for `save`, which appends the rest.
        """
        if self._store.database.is_sqlite:
            return set()
        appends = [
            (loaded.key, loaded.head, loaded.live.unsaved[0])
            for loaded in tables
            if loaded.key and loaded.head and len(loaded.live.unsaved) == 1
            if not (loaded.live.next_lookup() or loaded.live.table.result)
            if not loaded.checkpoint.is_due(loaded.live.table)
        ]
        return self._store.tables.append_batch(appends) if len(appends) > 1 else set()

    def save(self, loaded: LoadedTable, is_appended: bool = False) -> None:
        """Answer a table's lookups and store its new entries, inside a transaction.

        Raises `Unavailable` if another engine has written to it. After that, as after a
        `TableFault`, none of its work is stored.
        """
        live, table, tables = loaded.live, loaded.live.table, self._store.tables
        has_lookups = table.match.effects and live.next_lookup()
        with self._store.database.savepoint() if has_lookups else nullcontext():
            if has_lookups:
                self._run_lookups(live)
            ending = self._ending(loaded) if table.result else None
            if loaded.checkpoint.is_due(table):
                self._cache.take(table, loaded.checkpoint)
            loaded.key = loaded.key or self._create(live, table.spec)
            key = loaded.key
            if not (is_appended or (key and tables.append(key, loaded.head, live.unsaved))):
                raise Unavailable(MOVING)
            if live.new_tokens:
                tables.index_tokens(live.code, live.new_tokens)
            loaded.head, live.unsaved, live.new_tokens = table.head, [], []
            if ending:
                self._store.results.add(table.spec.scope, *ending, self._wall())
            self._cache.save(live.code, loaded.checkpoint)
            self._update_summary(loaded)
            if live.reports:
                self._report(live)
            self._note_turns(loaded)
            loaded.notices.save(live, self._store, self._wall())

    def _report(self, live: LiveTable) -> None:
        """Tell the table's parent at once, and by the outbox in case that message is lost."""
        parent = live.table.spec.parent
        for report in live.reports:
            self._store.outbox.add(f"{parent} {report.id}", parent, report, self._wall())
            live.queue_message(parent, report)
        live.reports = []

    def _note_turns(self, loaded: LoadedTable) -> None:
        """Have the home screens of absent players show whose turn it now is."""
        live, table = loaded.live, loaded.live.table
        if len(live.connections) < len(table.roster.seats):
            for number in set(loaded.waiting_on) ^ set(table.waiting_on):
                for seat in table.roster.seats[number : number + 1]:
                    if seat.owner and seat not in live.connections:
                        self._store.tables.player_seats.changed.add(seat.owner.id)
        loaded.waiting_on = table.waiting_on

    def _create(self, live: LiveTable, spec: TableSpec) -> JournalKey | None:
        key = self._store.tables.create(spec, self._wall())
        if key and spec.listed and not spec.scope:
            live.queue_message(addresses.PUBLISH + addresses.LISTED, Listed(spec.code))
        return key

    def _run_lookups(self, live: LiveTable) -> None:
        self._store.database.lock_shared_rows()
        spec = live.table.spec
        storage = self._store.content.for_game(live.table.game, spec.scope, spec.library)
        storage.save_built_in()
        for _ in range(MAX_LOOKUPS_AT_ONCE):
            if (found := live.next_lookup()) is None:
                return
            number, lookup = found
            try:
                answer = msgspec.to_builtins(lookup.run(storage))
            except StoreError:
                raise
            except GamenightError as error:
                raise RuntimeError("a lookup may not refuse") from error
            live.record(EffectResult(number, answer))
        raise TableFault("its rules send lookups without end")

    def _ending(
        self, loaded: LoadedTable
    ) -> tuple[PublicRecord, list[Hashable], dict[int, Exit]] | None:
        """The record, teams and exits of a game that has ended, unless they are stored already."""
        table = loaded.live.table
        # Only a table that has just been loaded needs the store to tell.
        is_stored = loaded.info.result if loaded.info else self._store.results.has(table.spec.code)
        if is_stored or not table.was_started:
            return None
        for _ in self._cache.fetch(table, loaded.checkpoint, PUBLIC, 0, whole=True):
            guard.restart_timer()
        record = PublicRecord(table.info(), table.public.updates, public_view(table))
        exits = {seat.number: seat.exit for seat in table.roster.seats if seat.exit}
        return record, _teams(table), exits

    def _update_summary(self, loaded: LoadedTable) -> None:
        live, table, now = loaded.live, loaded.live.table, self._wall()
        wake_at = self._wake_time(live)
        is_same = live.info is loaded.info and wake_at == loaded.wake_at
        if is_same and now < loaded.summarised_at + STALE_S:
            return
        self._store.tables.update_summary(live.info, wake_at, now, table.spec.scope)
        if table.next_code and not (loaded.info and loaded.info.next):
            self._create(live, _next_spec(table))
        loaded.info, loaded.wake_at, loaded.summarised_at = live.info, wake_at, now

    def _wake_time(self, live: LiveTable) -> float | None:
        if _is_awake(live):
            return AWAKE
        tick_at = live.next_tick()
        return None if tick_at is None else self._wall() + tick_at - live.table.head_at


def _teams(table: Table) -> list[Hashable]:
    try:
        teams = [] if table.has_crashed else list(table.game.teams(table.match.state))
        if teams and len(teams) != len(table.roster.seats):
            raise ValueError("teams() must name a team for each seat")
        hash(tuple(teams))
    except Exception:
        log.exception("table %s: the teams of %s are ignored", table.spec.code, table.game.name)
        return []
    return teams


def _is_awake(live: LiveTable) -> bool:
    return live.table.is_attended or bool(live.table.match.effects)


def _next_spec(table: Table) -> TableSpec:
    old, players = table.spec, table.successors
    assert table.next_code and players
    # A table that is full starts by itself.
    options = old.options if table.game.drop_in else {**old.options, "seats": len(players)}
    new = TableSpec.new(
        table.next_code, table.game, options, players, listed=old.listed, queued=old.queued
    )
    # A drop-in game goes on unasked, so a request may be repeated at the next table.
    seats = table.roster.seats if table.game.drop_in else []
    done = {seat.token_hash: frozenset(seat.applied_requests.recent) for seat in seats}
    older = {seat.token_hash: seat.applied_requests.older for seat in seats}
    new = replace(new, scope=old.scope, club=old.club, friendly=old.friendly, library=old.library)
    return replace(new, done_before=done, older_done_before=older, carried=table.carry_over())
