"""Stored entities, such as rooms: each is its state at one entry, and the journal from there on."""

from typing import NamedTuple

from .database import Database
from .fenced_journal import FencedJournal, JournalKey


class StoredEntity(NamedTuple):
    key: JournalKey  # its code is the entity's address
    head: int  # the last entry that `state` includes
    state: bytes
    wake_at: float | None


class EntityStore:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.journal = FencedJournal(database, "entities")

    def create(self, key: JournalKey, state: bytes) -> bool:
        """Store a new entity. Returns False if its address is taken."""
        sql = "INSERT INTO entities VALUES (?, ?, 0, ?, NULL) ON CONFLICT DO NOTHING"
        return bool(self._db.execute(sql, *key, state))

    def load(self, address: str) -> StoredEntity | None:
        sql = "SELECT created_at, head, state, wake_at FROM entities WHERE code = ?"
        for created_at, *rest in self._db.rows(sql, address):
            return StoredEntity(JournalKey(created_at, address), *rest)
        return None

    def compact(self, key: JournalKey, head: int, state: bytes) -> None:
        """Replace the entries before `head` with the state. That one stays, for the fence."""
        sql = "UPDATE entities SET head = ?, state = ? WHERE code = ?"
        self._db.execute(sql, head, state, key.code)
        self.journal.delete_before(key, head)

    def set_wake_time(self, address: str, wake_at: float | None) -> None:
        self._db.execute("UPDATE entities SET wake_at = ? WHERE code = ?", wake_at, address)

    def delete(self, key: JournalKey) -> None:
        self._db.execute("DELETE FROM entities WHERE code = ?", key.code)
        self.journal.delete([key])

    def due_before(self, by: float) -> list[str]:
        """The addresses of the entities that an engine must load."""
        return [
            code for (code,) in self._db.rows("SELECT code FROM entities WHERE wake_at <= ?", by)
        ]

    def addresses(self) -> list[str]:
        return [code for (code,) in self._db.rows("SELECT code FROM entities ORDER BY code")]
