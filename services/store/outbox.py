"""The outbox: messages that must be delivered because of a transaction, whatever then crashes."""

from collections.abc import Iterable
from typing import NamedTuple

from gamenight.protocol import codec
from gamenight.protocol.base import Message

from .database import Database


class Outgoing(NamedTuple):
    key: str
    address: str
    body: bytes
    due_at: float


class Outbox:
    """The lobby relays the rows that are for an engine, and the notifier takes its own."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self.has_news = False  # this process has added a row for the lobby to relay

    def add(self, key: str, address: str, message: Message, due_at: float) -> None:
        """Add a message, in place of any with the same key. It may be delivered more than once."""
        self._db.execute(
            "INSERT INTO outbox VALUES (?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE"
            " SET service = excluded.service, address = excluded.address, body = excluded.body,"
            " due_at = excluded.due_at",
            *(key, service_of(address), address, codec.encode(message), due_at),
        )
        self.has_news |= service_of(address) == ENGINES

    def cancel(self, key: str) -> None:
        self._db.execute("DELETE FROM outbox WHERE key = ?", key)

    def due(self, service: str, by: float, limit: int) -> list[Outgoing]:
        rows = self._db.rows(
            "SELECT key, address, body, due_at FROM outbox WHERE service = ? AND due_at <= ?"
            " ORDER BY due_at LIMIT ?",
            *(service, by, limit),
        )
        return [Outgoing(*row) for row in rows]

    def delivered(self, row: Outgoing) -> None:
        """Remove a row, unless it has been replaced since it was read."""
        self._db.execute("DELETE FROM outbox WHERE key = ? AND body = ?", row.key, row.body)

    def postpone(self, row: Outgoing, due_at: float) -> None:
        """Put a row off, unless it has been replaced or put off for longer since it was read."""
        sql = "UPDATE outbox SET due_at = ? WHERE key = ? AND body = ? AND due_at < ?"
        self._db.execute(sql, due_at, row.key, row.body, due_at)

    def reschedule(self, keys: Iterable[str], due_at: float) -> None:
        """Change when rows are due. Those that have been delivered stay so."""
        sql = "UPDATE outbox SET due_at = ? WHERE key = ?"
        self._db.execute_many(sql, [(due_at, key) for key in keys])

    def drop_overdue(self, service: str, before: float) -> None:
        self._db.execute("DELETE FROM outbox WHERE service = ? AND due_at < ?", service, before)


ENGINES = "engine"


def service_of(address: str) -> str:
    """An address of the form KIND/CODE is an engine's. Any other names a service."""
    return ENGINES if "/" in address else address
