"""Players, their devices, and the codes that add a device. Only hashes of secrets are stored."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from gamenight.access.caller import Caller
from gamenight.bus.keys import Keys
from gamenight.core.codes import new_id, new_link_code, read_link_code
from gamenight.core.model import Profile, TableInfo
from gamenight.core.profiles import Display, new_profile
from gamenight.core.sanitize import name_key
from gamenight.errors import LimitExceeded, NotFound, SignedOut
from gamenight.protocol.players import Device

from .driver import marks

if TYPE_CHECKING:
    from .database import Database

DAY_S = 86_400
GUESTS_EXPIRE_S = 30 * DAY_S
LINK_EXPIRES_S = 600
MAX_DEVICES = 50
MAX_IDS = 50  # of one player, after merges

CodeKind = Literal["link", "recovery"]
_PROFILE = "players.id, players.name, players.colour, players.emoji"


class Players:
    def __init__(self, database: "Database") -> None:
        self._db = database

    def identify(self, keys: Keys, caller: Caller, key: str) -> Caller:
        """The caller as the player who has a device's key. Raises `SignedOut`."""
        rows = self._db.rows(
            f"SELECT merged_players.id, devices.id, {_PROFILE} FROM devices"
            " JOIN players ON players.id = devices.player"
            " LEFT JOIN merged_players ON merged_players.player = players.id WHERE key_hash = ?",
            _hash(keys, "device", key),
        )
        if not rows:
            raise SignedOut("That player key is wrong, or its device has been removed.")
        _, device, *profile = rows[0]
        player = Profile(*profile)
        ids = player.id, *(merged for merged, *_ in rows if merged)
        return replace(caller, key=key, player=player, ids=ids, device=device)

    def has_key(self, keys: Keys, key: str) -> bool:
        sql = "SELECT 1 FROM devices WHERE key_hash = ?"
        return bool(self._db.value(sql, _hash(keys, "device", key)))

    def ids(self, player: str) -> tuple[str, ...]:
        """A player's id, and then those of the players merged into them."""
        rows = self._db.rows("SELECT id FROM merged_players WHERE player = ?", player)
        return player, *(id for (id,) in rows)

    def profiles(self, ids: Iterable[str | None]) -> dict[str, Profile]:
        """Who each id is now. One that was merged gives another id, and a deleted one nothing."""
        if not (wanted := [id for id in set(ids) if id]):
            return {}
        rows = self._db.rows(
            f"SELECT id, {_PROFILE} FROM players WHERE id IN ({marks(wanted)}) UNION ALL"
            f" SELECT merged_players.id, {_PROFILE} FROM merged_players"
            f" JOIN players ON players.id = player WHERE merged_players.id IN ({marks(wanted)})",
            *wanted * 2,
        )
        return {id: Profile(*profile) for id, *profile in rows}

    def profile(self, id: str) -> Profile:
        if found := id.isalnum() and self.profiles([id]).get(id):
            return found
        raise NotFound("No player has that id.")

    def display(self, tables: Sequence[TableInfo]) -> list[Display]:
        profiles = self.profiles(player.id for table in tables for player in table.players)
        return [Display(profiles, table) for table in tables]

    def find(self, name_or_id: str, limit: int) -> list[tuple[Profile, float]]:
        """Players, each with when they were made, oldest first."""
        rows = self._db.rows(
            f"SELECT created_at, {_PROFILE} FROM players WHERE name_key = ? OR id = ?"
            " ORDER BY created_at LIMIT ?",
            *(name_key(name_or_id), name_or_id, limit),
        )
        return [(Profile(*profile), created_at) for created_at, *profile in rows]

    def create(self, name: str, now: float) -> Profile:
        who = new_profile(new_id()[:16], name)
        self._db.execute(
            "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(who.id, name, name_key(name), who.colour, who.emoji, now, now + GUESTS_EXPIRE_S),
        )
        return who

    def update(self, who: Profile) -> None:
        self._db.execute(
            "UPDATE players SET name = ?, name_key = ?, colour = ?, emoji = ? WHERE id = ?",
            *(who.name, name_key(who.name), who.colour, who.emoji, who.id),
        )

    def keep(self, player: str) -> None:
        """Keep a player for good, since they now have something to lose."""
        sql = "UPDATE players SET expires_at = NULL WHERE id = ? AND expires_at IS NOT NULL"
        self._db.execute(sql, player)

    def expired(self, now: float, limit: int) -> list[str]:
        """The guests who have not been seen for a month, and who never sat at a table."""
        rows = self._db.rows("SELECT id FROM players WHERE expires_at <= ? LIMIT ?", now, limit)
        return [id for (id,) in rows]

    def merge(self, gone: str, kept: str) -> None:
        if len(self.ids(gone) + self.ids(kept)) > MAX_IDS:
            raise LimitExceeded(f"At most {MAX_IDS} players can be merged into one.")
        for table in ("merged_players", "devices", "push_subscriptions"):
            self._db.execute(f"UPDATE {table} SET player = ? WHERE player = ?", kept, gone)
        self.delete(gone)
        self._db.execute("INSERT INTO merged_players VALUES (?, ?)", gone, kept)
        self.keep(kept)

    def delete(self, player: str) -> None:
        for table in ("merged_players", "devices", "link_codes", "push_subscriptions"):
            self._db.execute(f"DELETE FROM {table} WHERE player = ?", player)
        self._db.execute("DELETE FROM players WHERE id = ?", player)

    # Devices

    def devices(self, player: str) -> list[Device]:
        sql = "SELECT id, label, added_at, seen_at FROM devices WHERE player = ? ORDER BY added_at"
        return [Device(*row) for row in self._db.rows(sql, player)]

    def add_device(self, keys: Keys, player: str, key: str, label: str, now: float) -> None:
        self._db.execute(
            "INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?)",
            *(_hash(keys, "device", key), new_id()[:16], player, label, now, now),
        )

    def note_use(self, player: str, device: str, now: float) -> None:
        """It writes once a day at most, so that connecting seldom waits for the disk."""
        sql = "UPDATE devices SET seen_at = ? WHERE player = ? AND id = ? AND seen_at < ?"
        if self._db.execute(sql, now, player, device, now - DAY_S):
            sql = "UPDATE players SET expires_at = ? WHERE id = ? AND expires_at IS NOT NULL"
            self._db.execute(sql, now + GUESTS_EXPIRE_S, player)

    def remove_device(self, player: str, device: str) -> None:
        if not self._db.execute("DELETE FROM devices WHERE player = ? AND id = ?", player, device):
            raise NotFound("You have no such device.")
        self._db.execute("DELETE FROM push_subscriptions WHERE device = ?", device)

    # Codes

    def new_code(self, keys: Keys, player: str, kind: CodeKind, device: str, now: float) -> str:
        """Make a code, and void the player's last one of its kind."""
        if kind == "link" and len(self.devices(player)) >= MAX_DEVICES:
            raise LimitExceeded(f"A player has {MAX_DEVICES} devices at most. Remove one first.")
        code = new_link_code(3 if kind == "link" else 5)
        expires_at = now + LINK_EXPIRES_S if kind == "link" else None
        self._db.execute("DELETE FROM link_codes WHERE player = ? AND kind = ?", player, kind)
        self._db.execute(
            "INSERT INTO link_codes VALUES (?, ?, ?, ?, ?)",
            *(_hash(keys, "link", code), player, kind, device, expires_at),
        )
        return code

    def code_owner(self, keys: Keys, code: str, now: float) -> Profile:
        """Raises `Invalid` if it is no code, and `NotFound` if it does not work."""
        rows = self._db.rows(
            "SELECT player, expires_at FROM link_codes WHERE code_hash = ?",
            _hash(keys, "link", read_link_code(code)),
        )
        if not rows:
            raise NotFound("That code is wrong, or has been used or replaced.")
        player, expires_at = rows[0]
        if expires_at is not None and expires_at <= now:
            raise NotFound("That code is over 10 minutes old. Make a new one.")
        return self.profile(player)

    def use_code(self, keys: Keys, code: str) -> None:
        code_hash = _hash(keys, "link", read_link_code(code))
        self._db.execute("DELETE FROM link_codes WHERE code_hash = ?", code_hash)

    def void_codes(self, player: str, device: str) -> None:
        """Void the codes that a device has made."""
        self._db.execute("DELETE FROM link_codes WHERE player = ? AND device = ?", player, device)

    def has_recovery_code(self, player: str) -> bool:
        sql = "SELECT 1 FROM link_codes WHERE player = ? AND kind = 'recovery'"
        return bool(self._db.value(sql, player))


def _hash(keys: Keys, kind: str, secret: str) -> bytes:
    return keys.token_hash(f"{kind} {secret}")
