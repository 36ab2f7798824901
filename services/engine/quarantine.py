"""Sets tables aside after a fault, and carries out the operator's decisions about them."""

import logging
from collections.abc import Callable
from contextlib import suppress

from gamenight.core.faults import SET_ASIDE, TableFault
from gamenight.errors import GamenightError, InternalError, Unavailable
from gamenight.protocol import codec
from gamenight.protocol.base import Done
from gamenight.protocol.lobby import SetAsideTable
from gamenight.protocol.table import AdminCommand
from gamenight.runtime.crash_markers import Crash

from ..common.worker import Envelope
from ..store import Store, StoreError
from .repository import MOVING

log = logging.getLogger(__name__)


class Quarantine:
    def __init__(self, store: Store, wall: Callable[[], float]) -> None:
        self._store = store
        self._wall = wall
        self._unsaved: dict[str, SetAsideTable] = {}
        self._crashes: list[Crash] = []  # whose markers go once their tables are saved
        self._requests: list[Envelope] = []

    @property
    def has_work(self) -> bool:
        return bool(self._unsaved or self._requests)

    def check(self, code: str) -> None:
        """Raise the error that the players of a table get, if it has been set aside."""
        if code in self._unsaved:
            raise InternalError(SET_ASIDE)
        self._store.faults.check(code)

    def add(self, code: str, fault: TableFault, crash: Crash | None = None) -> None:
        self._crashes += [crash] if crash else []
        if code in self._unsaved:
            return
        game = None
        with suppress(StoreError):
            game = self._store.tables.game_of(code)
        reason = fault.reason.encode(errors="replace").decode()
        log.error("table %s: %s is set aside: %s", code, game, reason, exc_info=fault.__cause__)
        self._unsaved[code] = SetAsideTable(code, game or "?", reason, self._wall())

    def decide(self, envelope: Envelope) -> None:
        """Queue the operator's `Retry`, or `End` of a table that cannot be loaded."""
        self._requests.append(envelope)

    async def commit(self) -> list[codec.Item]:
        """Store what has been queued, and return the replies. If the store fails, faults wait."""
        requests, self._requests, reply = self._requests, [], codec.encode(Done())
        try:
            async with self._store.database.transaction():
                for table in self._unsaved.values():
                    self._store.faults.add(table)
                    self._store.turn_notices.withdraw_all(table.code)
                for envelope in requests:
                    self._carry_out(envelope)
        except GamenightError as error:
            reply = codec.encode_error(error)
        else:
            for crash in self._crashes:
                crash.forget()
            self._unsaved, self._crashes = {}, []
        return [(envelope.sender, envelope.ref, reply) for envelope in requests]

    def _carry_out(self, envelope: Envelope) -> None:
        code, request = envelope.table, envelope.message
        if not isinstance(request, AdminCommand):
            self._store.faults.remove(code)
        elif self._store.tables.end(code, request.id, self._wall()):
            self._store.faults.mark_ended(code)
        else:
            raise Unavailable(MOVING)
