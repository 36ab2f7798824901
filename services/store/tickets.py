"""Stored places in the queues."""

from collections.abc import Iterable
from typing import NamedTuple

from .database import Database


class Ticket(NamedTuple):
    token_hash: bytes
    place: int
    game: str
    name: str
    scope: str = ""


class Tickets:
    def __init__(self, database: Database) -> None:
        self._db = database

    def in_order(self) -> list[Ticket]:
        rows = self._db.rows("SELECT * FROM tickets ORDER BY place")
        return [Ticket(*row) for row in rows]

    def add(self, ticket: Ticket) -> None:
        self._db.execute("INSERT INTO tickets VALUES (?, ?, ?, ?, ?)", *ticket)

    def remove(self, tickets: Iterable[Ticket]) -> int:
        rows = [(ticket.token_hash,) for ticket in tickets]
        return self._db.execute_many("DELETE FROM tickets WHERE token_hash = ?", rows)
