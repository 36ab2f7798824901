"""Devices' subscriptions to Web Push, and the push services that the notifier sends to."""

from collections.abc import Sequence
from typing import NamedTuple

from gamenight.protocol.notifications import Kind, PushKeys

from .database import Database
from .driver import marks

_COLUMNS = "device, endpoint, p256dh, auth, kinds"


class Subscription(NamedTuple):
    device: str  # its id
    endpoint: str
    keys: PushKeys
    kinds: list[Kind]


class Subscriptions:
    """`Players` removes a subscription with its device, and moves it in a merge."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, player: str, new: Subscription) -> None:
        """Replace the device's subscription, and any that its browser made as another player."""
        self._db.execute(
            "DELETE FROM push_subscriptions WHERE device = ? OR (endpoint = ? AND auth = ?)",
            *(new.device, new.endpoint, new.keys.auth),
        )
        self._db.execute(
            f"INSERT INTO push_subscriptions (player, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)",
            *(player, new.device, new.endpoint, new.keys.p256dh, new.keys.auth),
            " ".join(new.kinds),
        )

    def remove(self, device: str) -> None:
        self._db.execute("DELETE FROM push_subscriptions WHERE device = ?", device)

    def remove_if_current(self, old: Subscription) -> None:
        """Remove a subscription, unless its device has made another since."""
        sql = "DELETE FROM push_subscriptions WHERE device = ? AND endpoint = ?"
        self._db.execute(sql, old.device, old.endpoint)

    def of_device(self, device: str) -> Subscription | None:
        sql = f"SELECT {_COLUMNS} FROM push_subscriptions WHERE device = ?"
        for _, endpoint, p256dh, auth, kinds in self._db.rows(sql, device):
            return Subscription(device, endpoint, PushKeys(p256dh, auth), kinds.split())
        return None

    def kinds_by_device(self, player: str) -> dict[str, list[Kind]]:
        sql = "SELECT device, kinds FROM push_subscriptions WHERE player = ?"
        return {device: kinds.split() for device, kinds in self._db.rows(sql, player)}

    def devices(self, players: Sequence[str], kind: Kind) -> list[str]:
        """The devices on which these players have asked for a kind of notification."""
        if not players:
            return []
        rows = self._db.rows(
            f"SELECT device, kinds FROM push_subscriptions WHERE player IN ({marks(players)})"
            " UNION SELECT device, kinds FROM merged_players JOIN push_subscriptions USING (player)"
            f" WHERE id IN ({marks(players)})",
            *players,
            *players,
        )
        return [device for device, kinds in rows if kind in kinds.split()]

    def services(self) -> list[str]:
        """The last notifier's --push-service. It is empty if none has run on this store."""
        return [pattern for (pattern,) in self._db.rows("SELECT pattern FROM push_services")]

    def set_services(self, patterns: Sequence[str]) -> None:
        self._db.execute("DELETE FROM push_services")
        sql = "INSERT INTO push_services VALUES (?) ON CONFLICT DO NOTHING"
        self._db.execute_many(sql, [(pattern,) for pattern in patterns])
