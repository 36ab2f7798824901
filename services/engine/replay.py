"""Replays a finished game, update by update, as a spectator saw it."""

import logging
from collections.abc import Iterator
from itertools import islice

from msgspec.msgpack import decode

from gamenight.errors import Conflict, NotFound
from gamenight.protocol import codec
from gamenight.protocol.table import ReplayPage, TableUpdate
from gamenight.rules.registry import installed

from ..store import Store
from ..store.journal import PublicRecord
from ..store.tables import StoredTable
from . import commands
from .table.table import Table
from .updates import public_update

log = logging.getLogger(__name__)

PAGE_BYTES = 2**20
MAX_REPLAYED = 20_000  # entries; more would hold up the engine's other tables


def replay(store: Store, code: str, after: int) -> ReplayPage:
    record, stored = store.results.record(code), store.tables.load(code)
    if stored is None:
        raise NotFound(f"There is no table {code}.")
    if record is None:
        raise Conflict(f"No game has been finished at table {code}.")
    game = installed().get(stored.spec.game)
    is_short = len(stored.journal) <= MAX_REPLAYED
    if game and game.version >= stored.spec.rules_version and is_short:
        try:
            return _page(_by_the_rules(Table(game, stored.spec), stored, after))
        except Exception:
            log.exception("table %s cannot be replayed", code)
    return _page(islice(_from_the_record(record), min(after, len(record.events)), None))


def _by_the_rules(table: Table, stored: StoredTable, after: int) -> Iterator[TableUpdate]:
    """Make the views again from the journal, since storing each would slow every game."""
    told, seq = None, after
    for entry in [None, *stored.journal]:
        if entry:
            commands.apply(table, entry)
        if len(table.public) > seq:
            info, seq = table.info(), len(table.public)
            changed, told = info if info != told else None, info
            yield public_update(table, table.head_at, table.public[-1], changed)
        if table.result:
            return


def _from_the_record(record: PublicRecord) -> Iterator[TableUpdate]:
    """Without the rules, give the stored events and the last view."""
    for seq, events in enumerate(record.events, 1):
        view = record.view if seq == len(record.events) else None
        yield TableUpdate(seq, events, view, table=record.info)


def _page(remaining: Iterator[TableUpdate]) -> ReplayPage:
    updates: list[TableUpdate] = []
    size = 0
    for update in remaining:
        if size >= PAGE_BYTES:
            return ReplayPage(updates, more=True)
        encoded = codec.encode(update)  # at once: a view may share the state, which moves on
        updates.append(decode(encoded, type=TableUpdate))
        size += len(encoded)
    return ReplayPage(updates)
