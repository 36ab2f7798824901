"""Players' places in the matchmaking queues."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.msgpack import decode, encode

from gamenight.core.model import Profile

from .database import Database


class StoredTicket(NamedTuple):
    token_hash: bytes
    place: int
    game: str
    name: str
    scope: str = ""
    player: Profile | None = None


class Tickets:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[StoredTicket]:
        rows = self._db.rows("SELECT * FROM tickets ORDER BY place")
        return [
            StoredTicket._make([*row, player and decode(player, type=Profile)])
            for *row, player in rows
        ]

    def add(self, ticket: StoredTicket) -> None:
        player = ticket.player and encode(ticket.player)
        self._db.execute("INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?)", *ticket[:-1], player)

    def remove(self, tickets: Iterable[StoredTicket]) -> int:
        rows = [(ticket.token_hash,) for ticket in tickets]
        return self._db.execute_many("DELETE FROM tickets WHERE token_hash = ?", rows)
