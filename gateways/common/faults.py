"""Runs a game's text interface under the guard, and has its table set aside when it fails."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from gamenight.access.ratelimit import BoundedDict
from gamenight.core.faults import TableFault
from gamenight.runtime.crash_markers import TEXT
from gamenight.runtime.guard import guard

log = logging.getLogger(__name__)

T = TypeVar("T")

QUIET_S = 2.0  # in which a table's other players meet the same fault


class FaultReporter:
    def __init__(self) -> None:
        # A gateway replaces this. A player's own terminal has no right to stop a table.
        self.set_aside: Callable[[str, str], None] = lambda code, reason: None
        self._quiet_until = BoundedDict()

    def run(self, code: str, function: Callable[[], T]) -> T:
        """Call game code for a table. Raises `TableFault`, after reporting it."""
        try:
            return guard.run_unless_banned(code + TEXT, function)
        except TableFault as fault:
            self.report(code, fault.reason, fault.__cause__)
            raise

    def report(self, code: str, reason: str, cause: BaseException | None = None) -> None:
        if time.monotonic() >= self._quiet_until.get(code):
            self._quiet_until.set(code, time.monotonic() + QUIET_S)
            log.error("table %s: it cannot be shown: %s", code, reason, exc_info=cause)
            self.set_aside(code, f"it cannot be shown: {reason}"[:1000])


faults = FaultReporter()
