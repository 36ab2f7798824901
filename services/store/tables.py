"""Stored tables: charters, journals, results, and where each token's seat is."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.msgpack import Decoder, encode

from gamenight.model import TableInfo

from .database import Database
from .records import Charter, Entry, PublicRecord

_decode_charter = Decoder(Charter).decode
_decode_entry = Decoder(Entry).decode
_decode_info = Decoder(TableInfo).decode

AWAKE = 0.0  # the waking time of a table that belongs in memory


@dataclass(frozen=True)
class StoredTable:
    charter: Charter
    journal: list[Entry]
    wake_at: float | None
    updated_at: float


class Tables:
    def __init__(self, database: Database) -> None:
        self._db = database

    def create(self, charter: Charter, now: float) -> bool:
        """False if the code is taken."""
        created = self._db.change(
            "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?) ON CONFLICT DO NOTHING",
            *(charter.code, charter.game, int(charter.listed), int(charter.queued)),
            *(encode(charter), now, encode(charter.first_info()), len(charter.founders)),
            *(AWAKE, now),
        )
        if created:
            self.seat(charter.code, [founder.token_hash for founder in charter.founders])
        return bool(created)

    def load(self, code: str) -> StoredTable | None:
        rows = self._db.rows("SELECT charter, wake_at, updated_at FROM tables WHERE code = ?", code)
        if not rows:
            return None
        charter, wake_at, updated_at = rows[0]
        entries = self._db.rows("SELECT entry FROM journal WHERE code = ? ORDER BY seq", code)
        journal = [_decode_entry(entry) for (entry,) in entries]
        return StoredTable(_decode_charter(charter), journal, wake_at, updated_at)

    def append(self, code: str, head: int, entries: list[Entry]) -> bool:
        """The fence: False, with nothing written, if the stored journal does not end at `head`."""
        rows = [(code, seq, encode(entry)) for seq, entry in enumerate(entries, head + 1)]
        if not rows:
            # With no row to collide on, wait for any engine that is describing the table.
            found = self._db.change("UPDATE tables SET online = online WHERE code = ?", code)
            return bool(found) and self.head(code) == head
        # The store may also be behind: restored from a backup, or pruned.
        before = "journal WHERE code = ? AND seq = ?" if head else "tables WHERE code = ?"
        if not self._db.change(
            f"INSERT INTO journal SELECT ?, ?, ? WHERE EXISTS (SELECT 1 FROM {before})"
            " ON CONFLICT DO NOTHING",
            *(*rows[0], code, *([head] if head else [])),
        ):
            return False
        if rows[1:]:
            self._db.change_many("INSERT INTO journal VALUES (?, ?, ?)", rows[1:])
        return True

    def head(self, code: str) -> int:
        return self._db.value("SELECT max(seq) FROM journal WHERE code = ?", code) or 0

    def describe(self, info: TableInfo, wake_at: float | None, now: float) -> None:
        online = sum(player.online and not player.bot for player in info.players)
        self._db.change(
            "UPDATE tables SET info = ?, finished = ?, online = ?, wake_at = ?, updated_at = ?"
            " WHERE code = ?",
            *(encode(info), int(info.status == "over"), online, wake_at, now, info.code),
        )

    def finish(self, scope: str, record: PublicRecord, now: float) -> None:
        self._db.change(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            *(record.info.code, scope, record.info.game, now, encode(record)),
        )

    def seat(self, code: str, token_hashes: Iterable[bytes]) -> None:
        self._db.change_many(
            "INSERT INTO seats VALUES (?, ?)"
            " ON CONFLICT (token_hash) DO UPDATE SET code = excluded.code",
            [(token_hash, code) for token_hash in token_hashes],
        )

    def locate(self, token_hash: bytes) -> str | None:
        """The table at which the token last had a seat."""
        code: str | None = self._db.value("SELECT code FROM seats WHERE token_hash = ?", token_hash)
        return code

    def waking(self, by: float) -> list[str]:
        return [code for (code,) in self._db.rows("SELECT code FROM tables WHERE wake_at <= ?", by)]

    def unfinished(self, everything: bool, limit: int) -> list[TableInfo]:
        """Newest first. Unless `everything`, only listed tables at which someone is online."""
        only = "" if everything else "AND online > 0 AND listed = 1"
        rows = self._db.rows(
            f"SELECT info FROM tables WHERE finished = 0 {only} ORDER BY created_at DESC LIMIT ?",
            limit,
        )
        return [_decode_info(info) for (info,) in rows]

    def gatherings(self, game: str, active_since: float) -> list[TableInfo]:
        """The unfinished tables that a game's queue has made and that are in use, oldest first."""
        rows = self._db.rows(
            "SELECT info FROM tables WHERE finished = 0 AND queued = 1 AND game = ?"
            " AND (online > 0 OR updated_at >= ?) ORDER BY created_at",
            *(game, active_since),
        )
        return [_decode_info(info) for (info,) in rows]

    def counts(self) -> tuple[int, int]:
        """Unfinished tables, and the people online at them."""
        sql = "SELECT count(*), coalesce(sum(online), 0) FROM tables WHERE finished = 0"
        tables, players = self._db.rows(sql)[0]
        return tables, players
