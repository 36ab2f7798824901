"""The standings, and each result's part in them, by which it can be shown or struck out."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING

from msgspec.structs import astuple, replace

from gamenight.core.model import Standing, TableInfo
from gamenight.core.sanitize import name_key
from gamenight.errors import NotFound
from gamenight.protocol.clubs import Season
from gamenight.protocol.players import HeadToHead, Outcome

from .players import Players
from .rating import Exit, Kind, PlayerKey, Tally, add_result, combined

if TYPE_CHECKING:
    from .database import Database

# The column `bot` holds a row's `Kind`. A past season's rows have the scope SCOPE/NUMBER.
_ROW = "scope = ? AND game = ? AND player = ? AND bot = ?"


class Standings:
    def __init__(self, database: "Database") -> None:
        self._db = database
        self._players = Players(database)

    def count(
        self,
        scope: str,
        info: TableInfo,
        teams: Sequence[Hashable],
        exits: Mapping[int, Exit],
        now: float,
    ) -> None:
        """Add a result. Guests and deleted players are rated against, and are not ranked."""
        assert info.result
        self._db.lock_shared_rows()
        profiles = self._players.profiles(player.id for player in info.players)
        players = [
            replace(player, id=profiles[player.id].id) if player.id in profiles else player
            for player in info.players
        ]
        ranked = {
            PlayerKey.of(player)
            for player, seated in zip(players, info.players, strict=True)
            if not player.guest and (seated.id is None or seated.id in profiles)
        }
        people = [who for who in map(PlayerKey.of, players) if who.kind is not Kind.BOT]
        if people and ranked.isdisjoint(people):
            return
        before = {who: self._tally(scope, info.game, who) for who in ranked}
        after = {who: copy(before.get(who, Tally())) for who in map(PlayerKey.of, players)}
        add_result(after, players, info.result, teams, exits)
        for who in ranked:
            if after[who].played > before[who].played:
                self._save(scope, info.game, who, after[who])
                if scope or who.kind is Kind.PLAYER:
                    self.save_part(scope, info, who, before[who], after[who], now)

    def save_part(
        self, scope: str, info: TableInfo, who: PlayerKey, old: Tally, new: Tally, at: float
    ) -> None:
        self._db.execute(
            "INSERT INTO result_parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(info.code, who.key, int(who.kind), scope, info.game, at, *new.since(old), new.rating),
        )

    def page(self, scope: str, game: str, skip: int, limit: int, season: int = 0) -> list[Standing]:
        """With no season, the current one, which leaves out those who are no longer members."""
        rows = self._db.rows(
            "SELECT game, player, bot, name, played, won, points, mu - 3 * sigma AS rating"
            f" FROM standings WHERE scope = ? {'AND game = ?' if game else ''} AND NOT EXISTS ("
            "  SELECT 1 FROM members WHERE members.scope = standings.scope"
            f"  AND members.player = standings.player AND bot = {Kind.PLAYER:d}"
            "  AND role IN ('gone', 'banned'))"
            " ORDER BY game, rating DESC NULLS LAST, won DESC, points DESC, player, bot"
            " LIMIT ? OFFSET ?",
            *(f"{scope}/{season}" if season else scope, *filter(None, [game]), limit, skip),
        )
        profiles = self._players.profiles(row[1] for row in rows if row[2] == Kind.PLAYER)
        page = []
        for game, key, kind, name, played, won, points, rating in rows:
            numbers = played, won, int(points), rating and round(rating, 2)
            row = Standing(game, name, kind == Kind.BOT, *numbers)
            if kind == Kind.PLAYER and (who := profiles.get(key)):
                row = replace(row, name=who.name, player=who.id, colour=who.colour, emoji=who.emoji)
            page.append(row)
        return page

    # One player's record

    def outcomes(self, scope: str | None, player: str, limit: int, own: bool) -> list[Outcome]:
        """A player's results in a scope, or with None in all, newest first."""
        rows = self._db.rows(
            "SELECT game, finished_at, won, points, rating, code,"
            " (SELECT listed FROM results WHERE results.code = result_parts.code) FROM result_parts"
            f" WHERE player = ? AND kind = {Kind.PLAYER:d}"
            f" {'' if scope is None else 'AND scope = ?'} ORDER BY finished_at DESC LIMIT ?",
            *(player, *([] if scope is None else [scope]), limit),
        )
        return [
            Outcome(
                *(game, at, bool(won), int(points), rating and round(rating, 2)),
                code if listed or (own and listed is not None) else None,  # or it was pruned
            )
            for game, at, won, points, rating, code, listed in rows
        ]

    def head_to_head(self, scope: str, player: str, games: int) -> list[HeadToHead]:
        """Over a player's latest games, against those whom they met most first."""
        rows = self._db.rows(
            "SELECT theirs.player, mine.won, theirs.won FROM ("
            f" SELECT code, won FROM result_parts WHERE player = ? AND kind = {Kind.PLAYER:d}"
            " AND scope = ? ORDER BY finished_at DESC LIMIT ?"
            ") AS mine JOIN result_parts AS theirs USING (code)"
            f" WHERE theirs.kind = {Kind.PLAYER:d} AND theirs.player != ?",
            *(player, scope, games, player),
        )
        met = Counter(opponent for opponent, _, _ in rows).most_common(50)
        ahead = Counter((opponent, mine - theirs) for opponent, mine, theirs in rows)
        profiles = self._players.profiles(opponent for opponent, _ in met)
        return [
            HeadToHead(profiles[id], played, ahead[id, 1], ahead[id, -1])
            for id, played in met
            if id in profiles
        ]

    # Corrections

    def strike(self, scope: str, code: str) -> None:
        """Take back what a game added to its season. Later games are not rated again."""
        parts = self._db.rows(
            "SELECT player, kind, game, finished_at, played, won, points, mu_change, sigma_factor"
            " FROM result_parts WHERE code = ? AND scope = ?",
            *(code, scope),
        )
        for key, kind, game, finished_at, *change in parts:
            ended = [each.number for each in self.seasons(scope) if each.ended_at >= finished_at]
            season, who = f"{scope}/{ended[0]}" if ended else scope, PlayerKey(key, Kind(kind))
            self._save(season, game, who, self._tally(season, game, who).without(*change))
        self._db.execute("DELETE FROM result_parts WHERE code = ? AND scope = ?", code, scope)

    def seasons(self, scope: str) -> list[Season]:
        sql = "SELECT number, ended_at FROM seasons WHERE scope = ? ORDER BY number"
        return [Season(*row) for row in self._db.rows(sql, scope)]

    def start_season(self, scope: str, now: float) -> None:
        number = len(self.seasons(scope)) + 1
        sql = "UPDATE standings SET scope = ? WHERE scope = ?"
        if self._db.execute(sql, f"{scope}/{number}", scope):
            self._db.execute("INSERT INTO seasons VALUES (?, ?, ?)", scope, number, now)

    def give(self, scope: str, name: str, player: str) -> None:
        """Give a player the rows of a name. Raises `NotFound` if it has none."""
        if not self._move(PlayerKey(name_key(name), Kind.NAME), player, scope):
            raise NotFound("The standings have no unverified row of that name.")

    def merge_players(self, gone: str, kept: str) -> None:
        self._move(PlayerKey(gone, Kind.PLAYER), kept)

    def delete_player(self, player: str) -> None:
        for table, kind in (("standings", "bot"), ("result_parts", "kind")):
            sql = f"DELETE FROM {table} WHERE player = ? AND {kind} = {Kind.PLAYER:d}"
            self._db.execute(sql, player)

    def _move(self, old: PlayerKey, player: str, scope: str | None = None) -> bool:
        """Add someone's rows to a player's, in one scope or in all. Returns False for none."""
        new, key = PlayerKey(player, Kind.PLAYER), (old.key, int(old.kind))
        found = self._db.rows(
            "SELECT scope, game FROM standings WHERE player = ? AND bot = ?", *key
        )
        rows = [row for row in found if scope in (None, row[0].partition("/")[0])]
        for row in rows:
            season, game = row
            both = self._tally(season, game, old), self._tally(season, game, new)
            self._save(season, game, new, combined(*both))
            self._save(season, game, old, Tally())
        self._db.execute(
            f"UPDATE result_parts SET player = ?, kind = {Kind.PLAYER:d} WHERE player = ?"
            f" AND kind = ? {'' if scope is None else 'AND scope = ?'}",
            *(player, *key, *([] if scope is None else [scope])),
        )
        return bool(rows)

    def _tally(self, scope: str, game: str, who: PlayerKey) -> Tally:
        sql = f"SELECT name, played, won, points, mu, sigma FROM standings WHERE {_ROW}"
        rows = self._db.rows(sql, scope, game, who.key, int(who.kind))
        return Tally(*rows[0]) if rows else Tally()

    def _save(self, scope: str, game: str, who: PlayerKey, tally: Tally) -> None:
        row = scope, game, who.key, int(who.kind)
        if tally.played <= 0:
            self._db.execute(f"DELETE FROM standings WHERE {_ROW}", *row)
            return
        self._db.execute(
            "INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (scope, game, player, bot) DO UPDATE SET name = excluded.name,"
            " played = excluded.played, won = excluded.won, points = excluded.points,"
            " mu = excluded.mu, sigma = excluded.sigma",
            *(*row, *astuple(tally)),
        )
