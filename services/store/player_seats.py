"""The index of each player's tables. It is written with a table's summary."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec.msgpack import Decoder

from gamenight.core.model import TableInfo
from gamenight.protocol.players import OwnSeat

from .database import Database
from .driver import marks
from .journal import readable

_INFO = Decoder(TableInfo)


class Stage(IntEnum):
    """Where a player stands with a table. The numbers are stored."""

    SEATED = 0
    UNSEEN = 1  # the game is over, or they are out of it, and they have not seen how
    SEEN = 2


class PlayerSeats:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.changed: set[str] = set()  # the players whose rows this process has written

    def update(self, info: TableInfo, now: float) -> None:
        """Bring a table's rows up to date. Of a player's several seats there, the last counts."""
        seats = {each.id: (number, each) for number, each in enumerate(info.players) if each.id}
        if not seats and info.status == "playing":
            return
        known = self._db.rows(
            "SELECT player, seat, stage FROM player_seats WHERE code = ?", info.code
        )
        before = {player: (seat, stage) for player, seat, stage in known}
        self.changed.update(seats, before)
        for player in before.keys() - seats.keys():  # they have left the waiting room
            sql = "DELETE FROM player_seats WHERE code = ? AND player = ?"
            self._db.execute(sql, info.code, player)
        for player, (number, each) in seats.items():
            stage = Stage.SEATED
            if each.left or info.status == "over":
                was_seen = before.get(player) == (number, Stage.SEEN)
                stage = Stage.SEEN if was_seen or (info.next and not each.left) else Stage.UNSEEN
            if before.get(player) != (number, stage):
                self._db.execute(
                    "INSERT INTO player_seats VALUES (?, ?, ?, ?, ?) ON CONFLICT (code, player) DO"
                    " UPDATE SET seat = excluded.seat, stage = excluded.stage, at = excluded.at",
                    *(info.code, player, number, int(stage), now),
                )

    def see(self, ids: Sequence[str], code: str) -> None:
        self._db.execute(
            f"UPDATE player_seats SET stage = {Stage.SEEN:d}"
            f" WHERE code = ? AND player IN ({marks(ids)}) AND stage = {Stage.UNSEEN:d}",
            *(code, *ids),
        )

    def has_any(self, player: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM player_seats WHERE player = ? LIMIT 1", player))

    def at(self, ids: Sequence[str], stage: Stage, limit: int) -> list[OwnSeat]:
        """A player's seats, newest first."""
        rows = []
        for player in ids:  # one at a time, so that the index gives the order
            rows += self._db.rows(
                "SELECT at, seat, info FROM player_seats JOIN tables USING (code)"
                " WHERE player = ? AND stage = ? ORDER BY at DESC LIMIT ?",
                *(player, int(stage), limit),
            )
        return [
            OwnSeat(info, seat)
            for _, seat, stored in sorted(rows, reverse=True)[:limit]
            for info in readable(_INFO, [stored])
        ]

    def delete(self, ids: Sequence[str]) -> None:
        self._db.execute(f"DELETE FROM player_seats WHERE player IN ({marks(ids)})", *ids)
