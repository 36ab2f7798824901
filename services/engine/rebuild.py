"""Rebuilds a table from its journal, and detects rules that no longer reproduce it.

Each entry keeps a checksum of what the rules showed: 16 bits each for the sum of its events' bytes,
for the events themselves, and for the public view. A game's outcome counts as its last event. How
much must match depends on the code.
"""

from collections.abc import Iterator
from zlib import adler32, crc32

from msgspec import Raw

from gamenight.core.faults import TableFault
from gamenight.errors import GamenightError, InternalError
from gamenight.rules.fingerprint import fingerprint
from gamenight.rules.registry import rules_of

from ..store import Store
from ..store.fenced_journal import JournalKey
from ..store.journal import LOGIC_VERSION, TableSpec
from . import commands
from .table.step import Step
from .table.table import Table, without_refusal
from .updates import public_view

EVENT_SUM, EVENTS, VIEW = 0xFFFF, 0xFFFF << 16, 0xFFFF << 32
_CHANGED = "Put back the rules that it was played by, or branch on `table.version`"
_UNCHANGED = (
    "The game's files are as they were, so the journal is damaged (restore a backup), or the rules "
    "depend on something besides their state (run `gamenight check`)"
)


class RulesMissing(InternalError):
    """This server lacks a table's game. The table waits for it, and is not set aside."""


def checksum(step: Step, view: Raw | None) -> int:
    if step.game_events is None:
        return 0
    events = b"".join(step.game_events) + step.outcome
    of_view = 0 if view is None else crc32(view) << 32 & VIEW
    return byte_sum(events) | crc32(events) << 16 & EVENTS | of_view


def byte_sum(data: bytes | Raw) -> int:
    """A checksum that ignores order, which for a set differs from one process to the next."""
    return adler32(data) & EVENT_SUM


def new_table(spec: TableSpec) -> Table:
    """A table with no entries. Raises `RulesMissing` if this server lacks its rules."""
    game = rules_of(spec.game, spec.built_in)
    if game is None and spec.built_in:
        raise RulesMissing(
            f"Table {spec.code} plays the built-in {spec.game}, whose name a plug-in has taken. "
            "It goes on when the server is started without that plug-in."
        )
    if game is None:
        raise RulesMissing(
            f"Table {spec.code} plays {spec.game}, which the server has not loaded. "
            "It goes on when the server is started with that game's --load FILE."
        )
    if spec.rules_version > game.version or spec.logic_version > LOGIC_VERSION:
        raise RulesMissing(f"Table {spec.code} is played by newer rules than this server has.")
    return without_refusal(Table, game, spec)


def apply_journal(store: Store, key: JournalKey, table: Table) -> Iterator[Step]:
    """Apply the stored entries that a table lacks. Raises `TableFault` at one that differs."""
    spec, mask, remedy = table.spec, EVENT_SUM, _UNCHANGED
    if spec.fingerprint != fingerprint(table.game):
        remedy = _CHANGED
        # A view cannot see the table's version, so raising the game's allows views to change.
        mask |= EVENTS | VIEW if spec.rules_version == table.game.version else EVENTS
    for entry in store.tables.entries(key, table.head):
        number = table.head + 1
        try:
            step = commands.apply(table, entry)
        except TableFault:
            raise
        except GamenightError:
            raise TableFault(f"its rules refuse entry {number} of its journal. {remedy}") from None
        if entry.checksum:
            view = public_view(table) if mask & VIEW and step.is_public else None
            if (entry.checksum ^ checksum(step, view)) & mask:
                raise TableFault(f"its rules do not reproduce entry {number}. {remedy}")
        yield step
