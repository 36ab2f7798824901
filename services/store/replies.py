"""The lobby's replies to recent changes, so that a retry gets the first answer and does nothing."""

from hashlib import sha256

from gamenight.protocol import codec
from gamenight.protocol.base import Message

from .database import Database

KEPT_S = 3600


class Replies:
    """A reply is found by a hash of its whole request, which has a random id and any key."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def find(self, request: Message) -> bytes | None:
        sql = "SELECT reply FROM replies WHERE request_hash = ?"
        reply: bytes | None = self._db.value(sql, _hash(request))
        return reply

    def add(self, request: Message, reply: Message, now: float) -> None:
        """Call it in the transaction that makes the change. The reply must hold no secret."""
        self._db.execute("DELETE FROM replies WHERE at < ?", now - KEPT_S)
        row = _hash(request), codec.encode(reply), now
        self._db.execute("INSERT INTO replies VALUES (?, ?, ?)", *row)


def _hash(request: Message) -> bytes:
    return sha256(codec.encode(request)).digest()
