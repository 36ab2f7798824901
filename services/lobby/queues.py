"""A first-come, first-served queue for each game, and for each game in each club. No I/O."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from gamenight.core.sanitize import look_alike

from ..store.tickets import StoredTicket

LEASE_S = 3.0  # for a ticket's holder to claim it again, after it may have been lost


@dataclass(eq=False)
class Waiter:
    ticket: StoredTicket
    address: str | None = None  # None until its holder has been heard from
    id: str = ""

    @property
    def queue(self) -> tuple[str, str]:
        return self.ticket.scope, self.ticket.game


class Queues:
    def __init__(self, stored: Iterable[StoredTicket], now: float) -> None:
        self.waiters: dict[bytes, Waiter] = {}
        self._queues: defaultdict[tuple[str, str], dict[Waiter, None]] = defaultdict(dict)
        self._last_place = 0
        self._leases_end_at = now + LEASE_S
        for ticket in stored:
            self._add(Waiter(ticket))

    def add(self, token_hash: bytes, game: str, name: str, scope: str = "") -> Waiter:
        return self._add(Waiter(StoredTicket(token_hash, self._last_place + 1, game, name, scope)))

    def remove(self, waiter: Waiter) -> None:
        del self.waiters[waiter.ticket.token_hash], self._queues[waiter.queue][waiter]
        if not self._queues[waiter.queue]:
            del self._queues[waiter.queue]

    def has_namesake(self, waiter: Waiter) -> bool:
        others = (other for other in self._queues[waiter.queue] if other is not waiter)
        return any(look_alike(other.ticket.name, waiter.ticket.name) for other in others)

    def in_use(self) -> list[tuple[str, str]]:
        """The scope and game of each queue in which someone waits."""
        return list(self._queues)

    def lapsed(self, now: float) -> list[Waiter]:
        return self._unclaimed() if now >= self._leases_end_at else []

    def next_due(self) -> float:
        return self._leases_end_at if self._unclaimed() else float("inf")

    def next_party(self, game: str, size: int, scope: str = "") -> list[Waiter]:
        """The first `size` waiters with different names, or none if there are too few.

        A ticket that is not claimed yet holds up those behind it, so that it keeps its place.
        """
        party: list[Waiter] = []
        for waiter in self._queues.get((scope, game), ()):
            if waiter.address is None:
                break
            if not any(look_alike(waiter.ticket.name, other.ticket.name) for other in party):
                party.append(waiter)
            if len(party) == size:
                return party
        return []

    def _unclaimed(self) -> list[Waiter]:
        return [waiter for waiter in self.waiters.values() if waiter.address is None]

    def _add(self, waiter: Waiter) -> Waiter:
        self.waiters[waiter.ticket.token_hash] = waiter
        self._queues[waiter.queue][waiter] = None
        self._last_place = waiter.ticket.place
        return waiter
