"""The cache of long tables: the newest snapshot of each, and its earlier events in segments."""

from collections.abc import Iterator, Mapping

from .database import Database


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._db = database

    def load(self, code: str) -> bytes | None:
        data: bytes | None = self._db.value("SELECT data FROM snapshots WHERE code = ?", code)
        return data

    def save(self, code: str, data: bytes, segments: Mapping[int, bytes], after: int) -> None:
        """Replace a snapshot, and its segments beyond the entry `after`. Keys are last entries."""
        self._db.execute(
            "INSERT INTO snapshots VALUES (?, ?)"
            " ON CONFLICT (code) DO UPDATE SET data = excluded.data",
            *(code, data),
        )
        self._db.execute("DELETE FROM old_events WHERE code = ? AND head > ?", code, after)
        rows = [(code, head, segment) for head, segment in segments.items()]
        self._db.execute_many("INSERT INTO old_events VALUES (?, ?, ?)", rows)

    def segments(self, code: str, head: int) -> Iterator[bytes]:
        """Yield the segments up to an entry, newest first, with a query for each."""
        sql = "SELECT head, data FROM old_events WHERE code = ? AND head <= ? ORDER BY head DESC"
        while rows := self._db.rows(f"{sql} LIMIT 1", code, head):
            yield rows[0][1]
            head = rows[0][0] - 1
