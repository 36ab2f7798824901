"""Lets only one lobby write at a time, since each keeps the queues in memory."""

from gamenight.core.codes import new_id

from .database import Database
from .driver import StoreError


class LobbyFence:
    """The store names the lobby that wrote last. One that has been replaced cannot write again."""

    def __init__(self, database: Database) -> None:
        self.may_take_over = True  # at its first write since the broker welcomed it
        self._db = database
        self._id = new_id()

    def check(self) -> bool:
        """Return whether this lobby has now taken over. Raises `StoreError` if another has.

        Call it in each write transaction, after `lock_shared_rows`.
        """
        may_take_over, self.may_take_over = self.may_take_over, False
        if self._db.value("SELECT id FROM active_lobby") == self._id:
            return False
        if not may_take_over:
            raise StoreError("another lobby has taken over")
        self._db.execute("DELETE FROM active_lobby")
        self._db.execute("INSERT INTO active_lobby VALUES (?)", self._id)
        return True
