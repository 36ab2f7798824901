"""Players' personal bests, which games keep under keys of their own."""

from collections.abc import Mapping

from .database import Database

_RAISE = (
    "INSERT INTO bests VALUES (?, ?, ?, ?) ON CONFLICT (player, game, key)"
    " DO UPDATE SET score = excluded.score WHERE excluded.score > bests.score"
)


class Bests:
    def __init__(self, database: Database) -> None:
        self._db = database

    def in_game(self, player: str, game: str) -> dict[str, int]:
        sql = "SELECT key, score FROM bests WHERE player = ? AND game = ?"
        return {key: int(score) for key, score in self._db.rows(sql, self._current(player), game)}

    def raise_to(self, player: str, game: str, scores: Mapping[str, int]) -> None:
        player = self._current(player)
        self._db.execute_many(_RAISE, [(player, game, *each) for each in scores.items()])

    def export(self, player: str) -> dict[str, dict[str, int]]:
        """All of a player's bests, by game."""
        games = self._db.rows("SELECT DISTINCT game FROM bests WHERE player = ?", player)
        return {game: self.in_game(player, game) for (game,) in games}

    def merge(self, player: str, into: str) -> None:
        """Give one player's bests to another, who keeps the higher of each."""
        for game, scores in self.export(player).items():
            self.raise_to(into, game, scores)
        self.delete(player)

    def delete(self, player: str) -> None:
        self._db.execute("DELETE FROM bests WHERE player = ?", player)

    def _current(self, player: str) -> str:
        """A seat keeps its id when its player is merged into another."""
        return self._db.value("SELECT player FROM merged_players WHERE id = ?", player) or player
