"""Loads tables from the store, and saves them."""

import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from gamenight.core.model import TableInfo
from gamenight.errors import InternalError, NotFound, Unavailable
from gamenight.protocol import addresses
from gamenight.protocol.broker import Beat
from gamenight.protocol.commands import End
from gamenight.protocol.table import Listed
from gamenight.rules.effects import Lookup
from gamenight.rules.registry import installed

from ..store import Store, StoreError
from ..store.journal import Crash, EffectResult, Entry, Expire, TableSpec
from ..store.tables import AWAKE, STALE_S, JournalKey
from . import commands
from .commands.moderation import ENDED_BY_OPERATOR
from .live import LiveTable
from .table.table import Table
from .updates import public_record

log = logging.getLogger(__name__)

MAX_LOOKUPS_AT_ONCE = 100
NO_HEAD = -1  # matches no journal, so that the next save fails and the copy is dropped
MOVING = "The table is moving to another engine."


@dataclass(eq=False, slots=True)
class LoadedTable:
    """A live table, and what the store has of it."""

    live: LiveTable
    key: JournalKey | None  # None until it is created
    head: int
    info: TableInfo | None
    wake_at: float | None
    used_at: float = 0.0
    due_at: float | None = None
    summarised_at: float = 0.0

    @property
    def is_dirty(self) -> bool:
        live = self.live
        if live.unsaved or self.key is None or _next_lookup(live):
            return True
        return self.wake_at == AWAKE and not _is_awake(live)

    @property
    def can_evict(self) -> bool:
        """Whether the game is over, and everyone has gone."""
        live = self.live
        return self.wake_at is None and live.table.status == "over" and not live.connections


class TableRepository:
    def __init__(self, store: Store, clock: Callable[[], float], wall: Callable[[], float]) -> None:
        self._store = store
        self._clock = clock
        self._wall = wall

    def create(self, spec: TableSpec) -> LoadedTable:
        return LoadedTable(LiveTable(_replay(spec, []), self._clock, 0.0), None, 0, None, AWAKE)

    def load(self, code: str) -> LoadedTable:
        stored = self._store.tables.load(code)
        if stored is None:
            raise NotFound(f"There is no table {code}.")
        table = _replay(stored.spec, stored.journal)
        # Only a table that was put to sleep has time to make up, and only until it was to wake.
        slept_s = min(self._wall(), stored.wake_at or 0) - stored.updated_at
        live = LiveTable(table, self._clock, table.head_at + max(0.0, slept_s))
        # Its last engine may have committed an update and not lived to publish it.
        live.publish(Beat(len(table.public)))
        loaded = LoadedTable(live, stored.key, table.head, None, stored.wake_at)
        if stored.expires_at is not None and stored.expires_at <= self._wall():
            try:
                live.record(Expire())
            except Exception:
                self.close_crashed(loaded)
        return loaded

    def is_current(self, loaded: LoadedTable) -> bool:
        """Whether no other engine has written to the table."""
        return loaded.key is not None and self._store.tables.head(loaded.key) == loaded.head

    def save(self, loaded: LoadedTable) -> bool:
        """Save a table, inside a transaction. Returns False if another engine has written to it."""
        live = loaded.live
        loaded.key = loaded.key or self._create(live, live.table.spec)
        if loaded.key is None or not self._append(loaded):
            return False
        if live.table.match.effects and _next_lookup(live):
            try:
                self._run_lookups(live)
            except StoreError:
                raise
            except Exception:
                self.close_crashed(loaded)
            self._append(loaded)
        self._update_summary(loaded)
        return True

    def close_crashed(self, loaded: LoadedTable) -> None:
        """Rebuild a table whose rules have raised and left its state in doubt, and end it."""
        live = loaded.live
        log.exception("table %s: the rules of %s failed", live.code, live.table.game.name)
        try:
            stored = self._store.tables.load(live.code)
        except StoreError:
            loaded.head = NO_HEAD
            raise
        journal = stored.journal[: loaded.head] if stored else []
        live.replace_table(_replay(live.table.spec, journal + live.unsaved))
        live.record(Crash())

    def close_unloadable(self, code: str, id: str) -> None:
        """End a table without its rules. Should they come back, the journal says the same."""
        tables = self._store.tables
        stored = tables.load(code)
        if stored and stored.info.status != "over":
            at = stored.journal[-1].at if stored.journal else 0.0
            if not tables.append(stored.key, len(stored.journal), [Entry(at, End(), None, id)]):
                raise Unavailable(MOVING)
            players = [replace(player, online=False) for player in stored.info.players]
            info = replace(stored.info, status="over", players=players, result=ENDED_BY_OPERATOR)
            tables.update_summary(info, None, self._wall(), stored.spec.scope)

    def _create(self, live: LiveTable, spec: TableSpec) -> JournalKey | None:
        key = self._store.tables.create(spec, self._wall())
        if key and spec.listed and not spec.scope:
            live.queue_message(addresses.PUBLISH + addresses.LISTED, Listed(spec.code))
        return key

    def _append(self, loaded: LoadedTable) -> bool:
        live, tables = loaded.live, self._store.tables
        assert loaded.key
        if not tables.append(loaded.key, loaded.head, live.unsaved):
            return False
        for entry in live.unsaved:
            if new := getattr(entry.input, "token_hash", None):
                tables.index_tokens(live.code, [new])
        loaded.head += len(live.unsaved)
        live.unsaved = []
        return True

    def _run_lookups(self, live: LiveTable) -> None:
        self._store.database.lock_shared_rows()
        storage = self._store.content.for_game(live.table.game, live.table.spec.scope)
        storage.save_built_in()
        for _ in range(MAX_LOOKUPS_AT_ONCE):
            if (found := _next_lookup(live)) is None:
                return
            number, lookup = found
            live.record(EffectResult(number, msgspec.to_builtins(lookup.run(storage))))
        raise RuntimeError("the rules send lookups without end")

    def _update_summary(self, loaded: LoadedTable) -> None:
        live, table, now = loaded.live, loaded.live.table, self._wall()
        wake_at = self._wake_time(live)
        is_same = live.info is loaded.info and wake_at == loaded.wake_at
        if is_same and now < loaded.summarised_at + STALE_S:
            return
        self._store.tables.update_summary(live.info, wake_at, now, table.spec.scope)
        has_ended = table.result and table.was_started and not (loaded.info and loaded.info.result)
        # Only a table that has just been loaded may have its result stored already.
        if has_ended and (loaded.info or not self._store.results.has(live.code)):
            self._store.results.add(table.spec.scope, public_record(table), _teams(table), now)
        if table.next_code and not (loaded.info and loaded.info.next):
            self._create(live, _next_spec(table))
        loaded.info, loaded.wake_at, loaded.summarised_at = live.info, wake_at, now

    def _wake_time(self, live: LiveTable) -> float | None:
        if _is_awake(live):
            return AWAKE
        tick_at = live.next_tick()
        return None if tick_at is None else self._wall() + tick_at - live.table.head_at


def _replay(spec: TableSpec, journal: list[Entry]) -> Table:
    game = installed().get(spec.game)
    if game is None:
        raise InternalError(
            f"Table {spec.code} plays {spec.game}, which the server has not loaded. "
            "It goes on when the server is started with that game's --load FILE."
        )
    if spec.rules_version > game.version:
        raise InternalError(f"Table {spec.code} is played by newer rules than this server has.")
    try:
        table = Table(game, spec)
        for entry in journal:
            commands.apply(table, entry)
    except Exception as error:
        log.exception("table %s: it cannot be set up", spec.code)
        changed = " If they have changed since it began, it needs the old ones." if journal else ""
        raise InternalError(
            f"The rules of {game.title} failed at table {spec.code}.{changed}"
        ) from error
    return table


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


def _next_lookup(live: LiveTable) -> tuple[int, Lookup] | None:
    for number, effect in live.table.match.effects.items():
        if isinstance(effect, Lookup):
            return number, effect
    return None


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
    done = {seat.token_hash: frozenset(seat.applied_requests) for seat in seats}
    return replace(new, scope=old.scope, done_before=done)
