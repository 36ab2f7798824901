"""Snapshots, which let a table load in the same time however long its journal is.

They are a cache. Each is a pickle that is signed with the server's key and a digest of the code, so
one that is damaged, forged or from other code is ignored, and the journal is applied instead.
"""

import copyreg
import hmac
import io
import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NoReturn

from gamenight.errors import Unavailable
from gamenight.rules.fingerprint import digest_sources, fingerprint
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game, installed, rules_of

from ..store import Store
from ..store.journal import TableSpec
from .table.logs import MAX_CATCH_UP_BYTES, EventLog
from .table.table import Table

log = logging.getLogger(__name__)

EVERY_ENTRIES = 200
EVERY_S = 0.05  # of the rules' work
MAX_BYTES = 8 * 2**20
PUBLIC = -1  # in place of a seat's serial

_OUR_CODE = digest_sources([__name__, "gamenight.rules", "gamenight.core"]) + sys.version.encode()


@dataclass(slots=True)
class Checkpoint:
    """Where a table's snapshots stand."""

    head: int = 0  # the last entry of the newest
    stored_head: int = 0  # and of the one in the store
    work_s: float = 0.0  # that the rules have taken since
    is_possible: bool = True
    unsaved: bytes | None = None
    segments: dict[int, bytes] = field(default_factory=dict)  # that are unsaved, by last entry

    def is_due(self, table: Table) -> bool:
        entries = table.head - self.head
        return self.is_possible and entries >= (1 if self.work_s >= EVERY_S else EVERY_ENTRIES)


class SnapshotCache:
    def __init__(self, store: Store, secret: bytes) -> None:
        self._store = store.snapshots
        self._secret = secret
        self._incomplete: set[str] = set()  # tables that lack a segment, until they load again

    def load(self, spec: TableSpec) -> Table | None:
        if spec.code in self._incomplete or not rules_of(spec.game, spec.built_in):
            self._incomplete.discard(spec.code)
            return None
        table: Table | None = self._open(spec, self._store.load(spec.code))
        return table

    def take(self, table: Table, checkpoint: Checkpoint) -> None:
        """Make a snapshot, and move the events since the last into a segment. `save` follows."""
        for requests in (
            table.applied_admin_requests,
            *(s.applied_requests for s in table.roster.seats),
        ):
            requests.compact()
        try:
            state = _pickle(table, table.game)
        except Exception as error:
            checkpoint.is_possible = False
            why = type(error).__name__
            log.info("table %s: its state cannot be pickled (%s)", table.spec.code, why)
            return
        logs = _logs(table)
        segment = {serial: (each.archived, each.unarchived()) for serial, each in logs.items()}
        checkpoint.segments[table.head] = self._sign(table.spec, pickle.dumps(segment))
        checkpoint.unsaved = self._sign(table.spec, state)
        checkpoint.head, checkpoint.work_s = table.head, 0.0
        for each in logs.values():
            each.clear()

    def save(self, code: str, checkpoint: Checkpoint) -> None:
        """Store what `take` made, inside the transaction that holds the journal's fence."""
        if checkpoint.unsaved:
            self._store.save(code, checkpoint.unsaved, checkpoint.segments, checkpoint.stored_head)
            checkpoint.unsaved, checkpoint.segments = None, {}
            checkpoint.stored_head = checkpoint.head

    def fetch(
        self, table: Table, checkpoint: Checkpoint, serial: int, after: int, whole: bool = False
    ) -> Iterator[None]:
        """Bring an audience's events since an update back into memory, a segment at a time.

        Unless `whole`, it stops when there are more than anyone is sent. Raises `Unavailable` if a
        segment is missing; the table must then be dropped, and its next load applies the journal.
        """
        events, size = _logs(table)[serial], 0
        stored = self._store.segments(table.spec.code, checkpoint.stored_head)
        unsaved = list(checkpoint.segments.values())
        while events.start > after:
            segment = self._open(table.spec, unsaved.pop() if unsaved else next(stored, None))
            start, updates = (segment or {}).get(serial, (0, []))
            if start + len(updates) < events.start:
                self._incomplete.add(table.spec.code)
                raise Unavailable("The table is being loaded again.")
            events.updates[:0] = updates[: max(events.start - start, 0)]
            size += sum(len(event) for update in updates for event in update)
            if size > MAX_CATCH_UP_BYTES and not whole:
                events.has_enough = True
                return
            yield

    def _sign(self, spec: TableSpec, data: bytes) -> bytes:
        key = self._secret + _OUR_CODE + fingerprint(installed()[spec.game]) + spec.seed
        return hmac.digest(key, data, "sha256") + data

    def _open(self, spec: TableSpec, signed: object) -> Any:
        if isinstance(signed, bytes) and hmac.compare_digest(signed, self._sign(spec, signed[32:])):
            with suppress(Exception):
                return pickle.loads(signed[32:])
        return None


def _logs(table: Table) -> dict[int, EventLog]:
    return {PUBLIC: table.public} | {seat.serial: seat.event_log for seat in table.roster.seats}


def _pickle(table: Table, game: AnyGame) -> bytes:
    def refuse(_: object) -> NoReturn:
        raise TypeError("a sentinel would come back as another object")

    file = io.BytesIO()
    pickler = pickle.Pickler(file)
    pickler.dispatch_table = {
        **copyreg.dispatch_table,
        type(game): lambda _: (find_game, (game.name,)),
        object: refuse,
    }
    pickler.dump(table)
    if file.tell() > MAX_BYTES:
        raise OverflowError
    return file.getvalue()
