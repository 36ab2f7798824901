"""Finished games, and the standings that they add up to."""

from collections.abc import Hashable, Mapping, Sequence

from msgspec.msgpack import Decoder, encode
from msgspec.structs import astuple

from gamenight.core.model import PastGame, Standing, TableInfo

from .database import Database
from .journal import PublicRecord, readable
from .rating import Exit, PlayerKey, Tally, add_result

_INFO = Decoder(TableInfo)


class Results:
    def __init__(self, database: Database) -> None:
        self._db = database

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
        assert info.result
        is_new = self._db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            *(info.code, scope, info.game, int(info.listed), now, encode(info), encode(record)),
        )
        if not is_new:
            return
        self._db.lock_shared_rows()
        players = map(PlayerKey.of, info.players)
        tallies = {who: self._tally(scope, info.game, who) for who in players}
        add_result(tallies, info.players, info.result, teams, exits)
        self._db.execute_many(
            "INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (scope, game, player, bot) DO UPDATE SET name = excluded.name,"
            " played = excluded.played, won = excluded.won, points = excluded.points,"
            " mu = excluded.mu, sigma = excluded.sigma",
            [
                (scope, info.game, who.key, int(who.is_bot), *astuple(tally))
                for who, tally in tallies.items()
                if tally.played
            ],
        )

    def record(self, code: str) -> bytes:
        """The encoded `PublicRecord` of a game that has one."""
        stored: bytes = self._db.value("SELECT record FROM results WHERE code = ?", code)
        return stored

    def history(self, scope: str, game: str, skip: int, limit: int) -> list[PastGame]:
        """Listed games, newest first."""
        where, values = _filter(scope, game)
        rows = self._db.rows(
            f"SELECT info, finished_at FROM results WHERE listed = 1 AND {where}"
            " ORDER BY finished_at DESC LIMIT ? OFFSET ?",
            *(*values, limit, skip),
        )
        return [PastGame(info, at) for stored, at in rows for info in readable(_INFO, [stored])]

    def standings(self, scope: str, game: str, skip: int, limit: int) -> list[Standing]:
        where, values = _filter(scope, game)
        rows = self._db.rows(
            "SELECT game, name, bot, played, won, points, mu - 3 * sigma AS rating"
            f" FROM standings WHERE {where}"
            " ORDER BY game, rating DESC NULLS LAST, won DESC, points DESC, player, bot"
            " LIMIT ? OFFSET ?",
            *(*values, limit, skip),
        )
        return [
            Standing(game, name, bool(bot), played, won, int(points), rating and round(rating, 2))
            for game, name, bot, played, won, points, rating in rows
        ]

    def _tally(self, scope: str, game: str, who: PlayerKey) -> Tally:
        rows = self._db.rows(
            "SELECT name, played, won, points, mu, sigma FROM standings"
            " WHERE scope = ? AND game = ? AND player = ? AND bot = ?",
            *(scope, game, who.key, int(who.is_bot)),
        )
        return Tally(*rows[0]) if rows else Tally()


def _filter(scope: str, game: str) -> tuple[str, list[str]]:
    return ("scope = ? AND game = ?", [scope, game]) if game else ("scope = ?", [scope])
