"""Writes the notifications other than turns' to the outbox, inside the caller's transaction.

Each replaces an unsent one on the same subject for the same receiver, and old ones are dropped, so
the outbox stays small even if no notifier runs.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from gamenight.protocol import addresses
from gamenight.protocol.notifications import Delivery, Notice

from .clubs import Clubs
from .database import Database
from .outbox import Outbox
from .subscriptions import Subscriptions

HOUR_S = 3600
DAY_S = 86_400
OVERDUE_S = 7 * DAY_S  # after which no notification is sent


class Notifications:
    def __init__(
        self, database: Database, outbox: Outbox, subscriptions: Subscriptions, clubs: Clubs
    ) -> None:
        self._db = database
        self._outbox = outbox
        self._subscriptions = subscriptions
        self._clubs = clubs

    def room_opened(
        self, scope: str, opener: str, present: Collection[str], path: str, now: float
    ) -> None:
        """Tell a club's chat service, and its absent members, that someone has come."""
        absent = [member for member in self._clubs.members(scope) if member not in present]
        title = f"{self._clubs.name(scope)} is open"
        notice = Notice(title, f"{opener} is in the club's room.", path, f"room {scope}")
        self._add("push", self._subscriptions.devices(absent, "room"), notice, now, 2 * HOUR_S)
        self._announce(scope, notice, now, 2 * HOUR_S)

    def round_ready(
        self,
        tournament_id: str,
        name: str,
        round_name: str,
        players: Sequence[str],
        path: str,
        now: float,
        scope: str = "",
    ) -> None:
        """Tell players, and with a `scope` their club's chat service, of a tournament's round."""
        notice = Notice(name, f"{round_name} is ready.", path, f"round {tournament_id}")
        self._add("push", self._subscriptions.devices(players, "round"), notice, now, OVERDUE_S)
        self._announce(scope, notice, now, DAY_S)

    def test(self, device: str, now: float) -> None:
        notice = Notice("Notifications are on", "This is how they look.", "/", "test")
        self._add("push", [device], notice, now, HOUR_S)

    def chat_service(self, scope: str) -> str | None:
        """A club's Apprise URL. It is a secret, and only the notifier may read it."""
        url: str | None = self._db.value("SELECT url FROM chat_services WHERE scope = ?", scope)
        return url

    def set_chat_service(self, scope: str, url: str, now: float) -> None:
        """Set a club's Apprise URL and send a greeting to it, or with "" remove it."""
        self._db.execute("DELETE FROM chat_services WHERE scope = ?", scope)
        if url:
            self._db.execute("INSERT INTO chat_services VALUES (?, ?)", scope, url)
            body = "This channel will hear when the club's room opens, and when a round is ready."
            self._announce(scope, Notice(self._clubs.name(scope), body, "/", "hello"), now, HOUR_S)

    def _announce(self, scope: str, notice: Notice, now: float, keep_s: float) -> None:
        if scope and self.chat_service(scope):
            self._add("chat", [scope], notice, now, keep_s)

    def _add(
        self,
        channel: Literal["push", "chat"],
        receivers: Iterable[str],
        notice: Notice,
        now: float,
        keep_s: float,
    ) -> None:
        self._outbox.drop_overdue(addresses.NOTIFIER, now - OVERDUE_S)
        for receiver in receivers:
            delivery = Delivery(channel, receiver, notice, now, now + keep_s)
            self._outbox.add(f"{notice.tag} for {receiver}", addresses.NOTIFIER, delivery, now)
