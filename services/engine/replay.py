"""Replays of finished games, as a spectator saw them. Each is made once and served by the page."""

import logging
from collections import OrderedDict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from msgspec import Raw, Struct
from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from gamenight.core.faults import TableFault
from gamenight.core.model import TableInfo
from gamenight.core.streams import StreamChange
from gamenight.errors import Conflict, GamenightError, NotFound
from gamenight.protocol.table import ReplayPage, TableUpdate
from gamenight.runtime.guard import describe, guard

from ..store import Store, StoreError
from ..store.journal import read
from .display import as_now
from .jobs import Budgets, Deferred
from .rebuild import apply_journal, byte_sum, new_table
from .updates import public_update, public_view, with_stream

log = logging.getLogger(__name__)

PAGE_BYTES = 2**17
UPDATE_BYTES = 200  # counted for each, besides its view and its events
MAX_REPLAY_BYTES = 32 * 2**20  # a larger game is shown without its views
MAX_CACHED_BYTES = 64 * 2**20


class _EncodedRecord(Struct):
    """A `PublicRecord`, with its events and its view left encoded."""

    info: TableInfo
    events: list[Raw]
    view: Raw


_RECORD = Decoder(_EncodedRecord)


class Replays:
    def __init__(self, store: Store, budgets: Budgets) -> None:
        self._store = store
        self._budgets = budgets
        # By code, least recently used first. Each update has its table, and its parts are encoded.
        self._cache: OrderedDict[str, tuple[list[TableUpdate], int]] = OrderedDict()

    def page(self, code: str, after: int) -> ReplayPage:
        """Raises `Deferred` until the replay has been made."""
        if not self._store.results.has(code):
            if self._store.tables.game_of(code) is None:
                raise NotFound(f"There is no table {code}.")
            raise Conflict(f"No game has been finished at table {code}.")
        if code not in self._cache:
            raise Deferred(self._budgets.ration(code, self._make(code)))
        self._cache.move_to_end(code)
        updates, size = self._cache[code][0], 0
        page: list[TableUpdate] = []
        for at in range(after, len(updates)):
            if size >= PAGE_BYTES:
                break
            is_same = page and updates[at].table is updates[at - 1].table
            page.append(replace(updates[at], table=None) if is_same else updates[at])
            size += _size(updates[at])
        if page:
            page[0] = with_stream(page[0], _whole_stream(updates[: after + 1]))
        assert updates[-1].table
        page = as_now(self._store.players, updates[-1].table, page)
        return ReplayPage(page, more=after + len(page) < len(updates))

    def _make(self, code: str) -> Iterator[None]:
        record = read(_RECORD, self._store.results.record(code), "its record")
        updates: list[TableUpdate] = []
        size = 0
        try:
            for update in self._by_the_rules(code, record):
                if update:
                    updates.append(update)
                    if (size := size + _size(update)) > MAX_REPLAY_BYTES:
                        raise TableFault("its views are too large")
                yield
        except (StoreError, GeneratorExit):
            raise
        except BaseException as error:
            why = str(error) if isinstance(error, GamenightError) else describe(error)
            why = error.reason if isinstance(error, TableFault) else why
            log.warning("table %s: its replay has no views, because of this: %s", code, why)
            updates, size = [], 0
            guard.restart_timer()
            for update in _from_the_record(record):
                updates.append(update)
                size += _size(update)
                yield
        while self._cache and size + sum(n for _, n in self._cache.values()) > MAX_CACHED_BYTES:
            self._cache.popitem(last=False)
        self._cache[code] = updates, size

    def _by_the_rules(self, code: str, record: _EncodedRecord) -> Iterator[TableUpdate | None]:
        """Make the views again, since storing each would slow every game. Yields at each entry."""
        self._store.faults.check(code)
        stored = self._store.tables.load(code)
        assert stored
        table, info = new_table(stored.spec), None
        for step in chain([table.current_step], apply_journal(self._store, stored.key, table)):
            if not step.is_public:
                yield None
                continue
            events: Any = Raw(encode(step.public))
            info = table.info() if info is None or step.is_about_table else info
            view = public_view(table)
            update = public_update(table, table.head_at, events, info, view, step.stream)
            if byte_sum(events) != byte_sum(record.events[update.seq - 1]):
                break
            yield update
            if table.result:
                is_same_version = table.game.version == stored.spec.rules_version
                is_other_view = is_same_version and byte_sum(update.view) != byte_sum(record.view)
                if table.result == record.info.result and not is_other_view:
                    return
                break
        raise TableFault("its rules no longer reproduce it")


def _from_the_record(record: _EncodedRecord) -> Iterator[TableUpdate]:
    """Without the rules, give the stored events and the last view."""
    events: Any
    playing = replace(record.info, status="playing", result=None)
    for seq, events in enumerate(record.events, 1):
        view, info = (record.view, record.info) if seq == len(record.events) else (None, playing)
        yield TableUpdate(seq, events, view, table=info)


def _size(update: TableUpdate) -> int:
    stream = encode(update.stream) if update.stream else b""
    return UPDATE_BYTES + len(update.events) + len(update.view or b"") + len(stream)


def _whole_stream(updates: list[TableUpdate]) -> StreamChange | None:
    """The stream as these updates leave it, for a page's reader, who may have had none of them."""
    changes = [update.stream for update in updates if update.stream]
    stream: list[Any] = []
    for change in changes:
        stream[change.kept :] = change.added
    return StreamChange(0, stream) if changes else None
