"""Finished games."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.msgpack import Decoder, encode

from gamenight.core.model import PastGame, TableInfo
from gamenight.errors import NotFound

from .journal import PublicRecord, readable
from .players import Players
from .rating import Exit, PlayerKey, Tally, add_result
from .standings import Standings

if TYPE_CHECKING:
    from .database import Database

_INFO = Decoder(TableInfo)


class Results:
    def __init__(self, database: "Database") -> None:
        self._db = database
        self._standings = Standings(database)

    def has(self, code: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM results WHERE code = ?", code))

    def add(
        self,
        scope: str,
        record: PublicRecord,
        teams: Sequence[Hashable],
        exits: Mapping[int, Exit],
        now: float,
    ) -> None:
        """Store a result. Call it in the transaction of the game's last entry, to count it once."""
        info = record.info
        is_new = self._db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            *(info.code, scope, info.game, int(info.listed), now, encode(info), encode(record)),
        )
        if is_new and not info.friendly:
            self._standings.count(scope, info, teams, exits, now)

    def record(self, code: str) -> bytes:
        """The encoded `PublicRecord` of a game that has one."""
        stored: bytes = self._db.value("SELECT record FROM results WHERE code = ?", code)
        return stored

    def history(self, scope: str, game: str, skip: int, limit: int) -> list[PastGame]:
        """Listed games, newest first, with their players as they are now."""
        rows = self._db.rows(
            "SELECT info, finished_at, (SELECT 1 FROM struck_out WHERE code = results.code)"
            f" FROM results WHERE listed = 1 AND scope = ? {'AND game = ?' if game else ''}"
            " ORDER BY finished_at DESC LIMIT ? OFFSET ?",
            *(scope, *filter(None, [game]), limit, skip),
        )
        games = [(info, at, out) for stored, at, out in rows for info in readable(_INFO, [stored])]
        displays = Players(self._db).display([info for info, _, _ in games])
        return [
            PastGame(display.table(info), at, bool(is_struck))
            for (info, at, is_struck), display in zip(games, displays, strict=True)
        ]

    def strike(self, scope: str, code: str) -> None:
        """Raises `NotFound` unless the game was finished in that scope."""
        if not self._db.value("SELECT 1 FROM results WHERE code = ? AND scope = ?", code, scope):
            raise NotFound(f"The club has no finished game at table {code}.")
        self._db.execute("INSERT INTO struck_out VALUES (?) ON CONFLICT DO NOTHING", code)
        self._standings.strike(scope, code)

    def add_missing_parts(self) -> None:
        """Let clubs strike out the results of formats before 4, which kept no rating's change."""
        sql = "SELECT scope, finished_at, info FROM results WHERE scope != ''"
        for scope, at, stored in self._db.rows(sql):
            for info in readable(_INFO, [stored]):
                tallies = {who: Tally() for who in map(PlayerKey.of, info.players)}
                left = {
                    seat: Exit.WALKED_OUT for seat, each in enumerate(info.players) if each.left
                }
                if info.result:
                    add_result(tallies, info.players, info.result, [], left)
                for who, tally in tallies.items():
                    tally.mu = tally.sigma = None
                    if tally.played:
                        self._standings.save_part(scope, info, who, Tally(), tally, at)
