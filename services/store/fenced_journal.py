"""The rows of the journal, and the fence that lets only one engine extend each."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec.msgpack import Decoder, encode

from gamenight.core.faults import TableFault

from .database import Database
from .journal import read

T = TypeVar("T")

ENTRIES_AT_ONCE = 128

_JOURNAL = "journal WHERE created_at = ? AND code = ?"
_INTO_JOURNAL = "INTO journal (entry, created_at, code, seq)"
_APPEND_BATCH = (
    f"INSERT {_INTO_JOURNAL} SELECT new.entry, new.created_at, new.code, head + 1"
    " FROM unnest(?::bytea[], ?::float8[], ?::text[], ?::int[])"
    " AS new (entry, created_at, code, head) WHERE (SELECT true FROM journal"
    "  WHERE created_at = new.created_at AND code = new.code AND seq = head)"
    " ON CONFLICT DO NOTHING RETURNING code"
)


class JournalKey(NamedTuple):
    """A journal's key. Time is first, so live games lie together and a commit writes few pages."""

    created_at: float
    code: str


class FencedJournal:
    """The journals of everything that has a row in the SQL table `owners`."""

    def __init__(self, database: Database, owners: str) -> None:
        self._db = database
        if database.is_sqlite:  # the other form would make a temporary table each time
            append = f"INSERT OR IGNORE {_INTO_JOURNAL} VALUES (?, ?, ?, (SELECT {{}}))"
        else:
            append = f"INSERT {_INTO_JOURNAL} SELECT ?, ?, ?, {{}} ON CONFLICT DO NOTHING"
        # The first row of an append needs what comes before it, since the store may also be
        # behind: restored from a backup, or pruned.
        self._begin = append.format(f"1 FROM {owners} WHERE created_at = ? AND code = ?")
        self._extend = append.format(f"seq + 1 FROM {_JOURNAL} AND seq = ?")

    def append(self, key: JournalKey, head: int, entries: Sequence[Any]) -> bool:
        """Append one entry or more if the journal ends at `head`. Otherwise return False."""
        if head:
            appended = self._db.execute(self._extend, encode(entries[0]), *key, *key, head)
        else:
            appended = self._db.execute(self._begin, encode(entries[0]), *key, *key)
        if appended and len(entries) > 1:
            rest = [(*key, seq, encode(entry)) for seq, entry in enumerate(entries[1:], head + 2)]
            self._db.execute_many("INSERT INTO journal VALUES (?, ?, ?, ?)", rest)
        return bool(appended)

    def append_batch(self, appends: Sequence[tuple[JournalKey, int, Any]]) -> set[str]:
        """Append an entry to each journal that ends at its head, in one statement of PostgreSQL's.

        Returns the codes of those journals.
        """
        rows = [(encode(entry), *key, head) for key, head, entry in appends]
        columns = map(list, zip(*rows, strict=True))
        return {code for (code,) in self._db.rows(_APPEND_BATCH, *columns)}

    def head(self, key: JournalKey) -> int:
        return self._db.value(f"SELECT max(seq) FROM {_JOURNAL}", *key) or 0

    def entries(self, key: JournalKey, after: int, decoder: Decoder[T]) -> Iterator[T]:
        """Yield a journal, reading a page at a time. Raises `TableFault` where it is damaged."""
        sql = f"SELECT seq, entry FROM {_JOURNAL} AND seq > ? ORDER BY seq LIMIT {ENTRIES_AT_ONCE}"
        while True:
            rows = self._db.rows(sql, *key, after)
            for seq, entry in rows:
                after += 1
                if seq != after:
                    raise TableFault(f"entry {after} of its journal is missing")
                yield read(decoder, entry, f"entry {seq} of its journal")
            if len(rows) < ENTRIES_AT_ONCE:
                return

    def delete_before(self, key: JournalKey, seq: int) -> None:
        self._db.execute(f"DELETE FROM {_JOURNAL} AND seq < ?", *key, seq)

    def delete(self, keys: Sequence[tuple[float, str]]) -> None:
        self._db.execute_many(f"DELETE FROM {_JOURNAL}", keys)
