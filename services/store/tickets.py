"""Players' places in the matchmaking queues."""

from collections.abc import Iterable
from typing import NamedTuple

from .database import Database


class StoredTicket(NamedTuple):
    token_hash: bytes
    place: int
    game: str
    name: str
    scope: str = ""


class Tickets:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[StoredTicket]:
        rows = self._db.rows("SELECT * FROM tickets ORDER BY place")
        return [StoredTicket(*row) for row in rows]

    def add(self, ticket: StoredTicket) -> None:
        self._db.execute("INSERT INTO tickets VALUES (?, ?, ?, ?, ?)", *ticket)

    def remove(self, tickets: Iterable[StoredTicket]) -> int:
        rows = [(ticket.token_hash,) for ticket in tickets]
        return self._db.execute_many("DELETE FROM tickets WHERE token_hash = ?", rows)
