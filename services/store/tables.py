"""Stored game tables: their specs, journals and summaries, and the table of each seat token."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec import Raw
from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from gamenight.core.faults import TableFault
from gamenight.core.model import TableInfo
from gamenight.protocol.commands import End

from .database import Database
from .fenced_journal import FencedJournal, JournalKey
from .journal import ENDED_BY_OPERATOR, Entry, TableSpec, read, readable
from .player_seats import PlayerSeats

_SPEC, _ENTRY, _INFO = Decoder(TableSpec), Decoder(Entry), Decoder(TableInfo)

AWAKE = 0.0  # the `wake_at` of a table that an engine should keep in memory

DAY_S = 86_400
FRIENDS_EXPIRE_S = 90 * DAY_S
STRANGERS_EXPIRE_S = DAY_S
STALE_S = 3600  # by which `updated_at` may lag behind the last entry


_NO_FAULT = "code NOT IN (SELECT code FROM faults)"


@dataclass(frozen=True)
class StoredTable:
    key: JournalKey
    spec: TableSpec
    wake_at: float | None
    updated_at: float
    expires_at: float | None


class TableStore:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.player_seats = PlayerSeats(database)
        self._journal = FencedJournal(database, "tables")

    def create(self, spec: TableSpec, now: float) -> JournalKey | None:
        """Store a new table and return its key, or None if the code is taken."""
        created = self._db.execute(
            "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, NULL)"
            " ON CONFLICT DO NOTHING",
            *(spec.code, spec.scope, spec.game, int(spec.listed), int(spec.queued)),
            *(encode(spec), now, encode(spec.first_info()), len(spec.founders)),
            *(AWAKE, now),
        )
        if created and spec.founders:
            self.index_tokens(spec.code, [founder.token_hash for founder in spec.founders])
            self.player_seats.update(spec.first_info(), now)
        return JournalKey(now, spec.code) if created else None

    def load(self, code: str) -> StoredTable | None:
        """A table, without its journal. Raises `TableFault` if it is damaged."""
        rows = self._db.rows(
            "SELECT created_at, charter, wake_at, updated_at, expires_at FROM tables"
            " WHERE code = ?",
            code,
        )
        if not rows:
            return None
        created_at, spec, *times = rows[0]
        return StoredTable(JournalKey(created_at, code), read(_SPEC, spec, "its spec"), *times)

    def entries(self, key: JournalKey, after: int = 0) -> Iterator[Entry]:
        """Yield a journal, reading a page at a time. Raises `TableFault` where it is damaged."""
        return self._journal.entries(key, after, _ENTRY)

    def info(self, code: str) -> TableInfo | None:
        """A table as its engine last committed it, unless it is gone or damaged."""
        rows = self._db.rows("SELECT info FROM tables WHERE code = ?", code)
        return next(iter(readable(_INFO, [info for (info,) in rows])), None)

    def game_of(self, code: str) -> str | None:
        game: str | None = self._db.value("SELECT game FROM tables WHERE code = ?", code)
        return game

    def end(self, code: str, id: str, now: float) -> bool:
        """End a table without reading more of it than can be read. Returns False at the fence."""
        sql = "SELECT created_at, info, game, scope FROM tables WHERE code = ? AND finished = 0"
        for created_at, stored_info, game, scope in self._db.rows(sql, code):
            key, at = JournalKey(created_at, code), 0.0
            head = self.head(key)
            with suppress(TableFault):
                at = next((entry.at for entry in self.entries(key, max(head - 1, 0))), at)
            if not self.append(key, head, [Entry(at, End(), None, id)]):
                return False
            info = next(iter(readable(_INFO, [stored_info])), None)
            info = info or TableInfo(code, game, {}, False, False, "over", [], None)
            players = [replace(player, online=False) for player in info.players]
            info = replace(info, status="over", players=players, result=ENDED_BY_OPERATOR)
            self.update_summary(info, None, now, scope)
        return True

    def append(self, key: JournalKey, head: int, entries: Sequence[Entry | Raw]) -> bool:
        """Append entries if the stored journal ends at `head`. Otherwise return False."""
        if not entries:
            # With no row to collide on, wait for any engine that is updating the summary.
            found = self._db.execute("UPDATE tables SET online = online WHERE code = ?", key.code)
            return bool(found) and self.head(key) == head
        return self._journal.append(key, head, entries)

    def append_batch(self, appends: Sequence[tuple[JournalKey, int, Entry]]) -> set[str]:
        """Append one entry to each of several journals, as `FencedJournal.append_batch` does."""
        return self._journal.append_batch(appends)

    def head(self, key: JournalKey) -> int:
        return self._journal.head(key)

    def update_summary(
        self, info: TableInfo, wake_at: float | None, now: float, scope: str = ""
    ) -> None:
        online = sum(player.online and not player.bot for player in info.players)
        is_over, expires_at = info.status == "over", None
        if not is_over and wake_at != AWAKE:
            kept_s = STRANGERS_EXPIRE_S if info.queued and not scope else FRIENDS_EXPIRE_S
            expires_at = now + STALE_S + kept_s
        self._db.execute(
            "UPDATE tables SET info = ?, finished = ?, online = ?, wake_at = ?, updated_at = ?,"
            " expires_at = ? WHERE code = ?",
            *(encode(info), int(is_over), online, wake_at, now, expires_at, info.code),
        )
        self.player_seats.update(info, now)

    def index_tokens(self, code: str, token_hashes: Iterable[bytes]) -> None:
        self._db.execute_many(
            "INSERT INTO seats VALUES (?, ?)"
            " ON CONFLICT (token_hash) DO UPDATE SET code = excluded.code",
            [(token_hash, code) for token_hash in token_hashes],
        )

    def locate(self, token_hash: bytes) -> str | None:
        """The table at which the token last had a seat."""
        code: str | None = self._db.value("SELECT code FROM seats WHERE token_hash = ?", token_hash)
        return code

    def due_before(self, by: float) -> list[str]:
        """The tables that an engine must load: those in use, near a deadline, or to expire."""
        rows = self._db.rows(
            f"SELECT code FROM tables WHERE wake_at <= ? AND {_NO_FAULT}"
            f" UNION ALL SELECT code FROM tables WHERE expires_at <= ? AND {_NO_FAULT}",
            *(by, by),
        )
        return [code for (code,) in rows]

    def prune(self, before: float, limit: int) -> int:
        """Delete finished tables that nobody has been at since then. Returns how many."""
        keys = self._db.rows(
            "SELECT created_at, code FROM tables"
            " WHERE finished = 1 AND updated_at < ? AND wake_at IS NULL"
            " ORDER BY updated_at LIMIT ?",
            *(before, limit),
        )
        self._journal.delete(keys)
        for table in (
            "tables",
            "seats",
            "results",
            "faults",
            "snapshots",
            "old_events",
            "player_seats",
            "struck_out",
        ):
            self._db.execute_many(f"DELETE FROM {table} WHERE code = ?", [key[1:] for key in keys])
        return len(keys)

    def unfinished(self, everything: bool, limit: int, scope: str = "") -> list[TableInfo]:
        """The scope's listed tables with someone online, or with `everything` all, newest first."""
        only = f"AND {_NO_FAULT}" if everything else "AND online > 0 AND listed = 1 AND scope = ?"
        rows = self._db.rows(
            f"SELECT info FROM tables WHERE finished = 0 {only} ORDER BY created_at DESC LIMIT ?",
            *([limit] if everything else [scope, limit]),
        )
        return readable(_INFO, [info for (info,) in rows])

    def open_drop_in_tables(
        self, game: str, active_since: float, scope: str = ""
    ) -> list[TableInfo]:
        """The unfinished tables that a game's queue has made and that are in use, oldest first."""
        rows = self._db.rows(
            "SELECT info FROM tables WHERE finished = 0 AND queued = 1 AND game = ?"
            f" AND scope = ? AND (online > 0 OR updated_at >= ?) AND {_NO_FAULT}"
            " ORDER BY created_at",
            *(game, scope, active_since),
        )
        return readable(_INFO, [info for (info,) in rows])

    def counts(self) -> tuple[int, int]:
        """Unfinished tables, and the people online at them."""
        sql = "SELECT count(*), coalesce(sum(online), 0) FROM tables WHERE finished = 0"
        tables, players = self._db.rows(sql)[0]
        return tables, players
