"""The tables that have been set aside. Their own rows are left as they were."""

from gamenight.core.faults import SET_ASIDE
from gamenight.errors import InternalError, NotFound
from gamenight.protocol.lobby import SetAsideTable

from .database import Database


class Faults:
    def __init__(self, database: Database) -> None:
        self._db = database

    def check(self, code: str) -> None:
        """Raise the error that the players of a table get, if it has been set aside."""
        ended = self._db.value("SELECT ended FROM faults WHERE code = ?", code)
        if ended:
            raise NotFound("The operator has ended that table, after a fault.")
        if ended is not None:
            raise InternalError(SET_ASIDE)

    def has(self, code: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM faults WHERE code = ?", code))

    def add(self, table: SetAsideTable) -> None:
        self._db.execute(
            "INSERT INTO faults VALUES (?, ?, ?, ?, 0) ON CONFLICT DO NOTHING",
            *(table.code, table.game, table.reason, table.at),
        )
        self._db.execute("UPDATE tables SET online = 0 WHERE code = ?", table.code)

    def remove(self, code: str) -> None:
        self._db.execute("DELETE FROM faults WHERE code = ?", code)

    def mark_ended(self, code: str) -> None:
        """Stop listing a table. It is still not loaded, since that may be what fails."""
        self._db.execute("UPDATE faults SET ended = 1 WHERE code = ?", code)

    def newest(self, limit: int) -> list[SetAsideTable]:
        sql = "SELECT code, game, reason, at FROM faults WHERE ended = 0 ORDER BY at DESC LIMIT ?"
        return [SetAsideTable(*row) for row in self._db.rows(sql, limit)]

    def count(self) -> int:
        count: int = self._db.value("SELECT count(*) FROM faults WHERE ended = 0")
        return count
