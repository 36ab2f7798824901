"""The index of rooms: by code, by club and by member. Each room writes its own rows."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from gamenight.bus.keys import Keys
from gamenight.core.codes import derive_code, new_id
from gamenight.protocol import addresses
from gamenight.protocol.room import DropMember, RecheckMember

from .database import Database
from .outbox import Outbox

MAX_OLD_CODES = 20  # of one room


class IndexedRoom(NamedTuple):
    id: str
    code: str
    scope: str  # of its club, if it has one
    host: str | None


class Rooms:
    def __init__(self, database: Database, outbox: Outbox) -> None:
        self._db = database
        self._outbox = outbox

    def find(self, code: str) -> str | None:
        """The id of the room that has a code, or had it."""
        id: str | None = self._db.value("SELECT room FROM room_codes WHERE code = ?", code)
        return id

    def of_club(self, keys: Keys, scope: str) -> str:
        """The id of a club's room: the one that it was made from, or else one of its own."""
        sql = "SELECT id FROM rooms WHERE scope = ?"
        return self._db.value(sql, scope) or derive_code(keys.token_hash(f"room of {scope}"))

    def of_player(self, player: str) -> list[IndexedRoom]:
        """The rooms that a player is a member of, the last one visited first."""
        rows = self._db.rows(
            "SELECT id, code, scope, host FROM rooms JOIN room_members ON room = id"
            " WHERE player = ? ORDER BY visited_at DESC",
            player,
        )
        return [IndexedRoom(*row) for row in rows]

    def save(self, room: IndexedRoom, now: float) -> None:
        self._db.execute(
            "INSERT INTO rooms VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET code = excluded.code, scope = excluded.scope, host = excluded.host",
            *room,
        )
        self._db.execute(
            "INSERT INTO room_codes VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            *(room.code, room.id, now),
        )
        self._db.execute(
            "DELETE FROM room_codes WHERE room = ? AND code != ? AND code NOT IN"
            " (SELECT code FROM room_codes WHERE room = ? ORDER BY made_at DESC LIMIT ?)",
            *(room.id, room.code, room.id, MAX_OLD_CODES + 1),
        )

    def visit(self, id: str, player: str, now: float) -> None:
        self._db.execute(
            "INSERT INTO room_members VALUES (?, ?, ?)"
            " ON CONFLICT (player, room) DO UPDATE SET visited_at = excluded.visited_at",
            *(player, id, now),
        )

    def remove_member(self, id: str, player: str) -> None:
        self._db.execute("DELETE FROM room_members WHERE player = ? AND room = ?", player, id)

    def delete(self, id: str) -> None:
        self._db.execute("DELETE FROM rooms WHERE id = ?", id)
        for table in ("room_codes", "room_members"):
            self._db.execute(f"DELETE FROM {table} WHERE room = ?", id)

    def delete_player(self, ids: Sequence[str], now: float) -> None:
        """Have each of a player's rooms remove them and their chat, under any of their ids."""
        for room, player in product(self.of_player(ids[0]), ids):
            self.drop_member(room.id, player, now, with_chat=True)

    def drop_member(self, id: str, player: str, now: float, with_chat: bool = False) -> None:
        """Have a room remove a player, whatever crashes after the commit."""
        self._send(id, DropMember(player, with_chat, id=new_id()), now)

    def recheck(self, player: str, now: float) -> None:
        """Have a player's rooms show them as they now are, and cut off any removed device."""
        for room in self.of_player(player):
            self._send(room.id, RecheckMember(player, id=new_id()), now)

    def _send(self, id: str, request: DropMember | RecheckMember, now: float) -> None:
        self._outbox.add(request.id, addresses.ROOM + id, request, now)

    def merge_players(self, old: str, new: str) -> None:
        """Give one player's rooms to another. Each room learns of it at their next request."""
        self._db.execute(
            "DELETE FROM room_members WHERE player = ?"
            " AND room IN (SELECT room FROM room_members WHERE player = ?)",
            *(old, new),
        )
        self._db.execute("UPDATE room_members SET player = ? WHERE player = ?", new, old)
