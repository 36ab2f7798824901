"""A first-come, first-served queue for each game, and for each game in each club. No I/O."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from gamenight.core.model import Profile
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

    def may_be(self, other: "Waiter") -> bool:
        """Whether the two may be one person. Only players can be told apart from a namesake."""
        mine, theirs = self.ticket, other.ticket
        if mine.player and theirs.player:
            return mine.player.id == theirs.player.id
        return look_alike(mine.name, theirs.name)


class Queues:
    def __init__(self, stored: Iterable[StoredTicket], now: float) -> None:
        self.waiters: dict[bytes, Waiter] = {}
        self._queues: defaultdict[tuple[str, str], dict[Waiter, None]] = defaultdict(dict)
        self._last_place = 0
        self._leases_end_at = now + LEASE_S
        for ticket in stored:
            self._add(Waiter(ticket))

    def add(
        self,
        token_hash: bytes,
        game: str,
        name: str,
        scope: str = "",
        player: Profile | None = None,
    ) -> Waiter:
        place = self._last_place + 1
        return self._add(Waiter(StoredTicket(token_hash, place, game, name, scope, player)))

    def remove(self, waiter: Waiter) -> None:
        del self.waiters[waiter.ticket.token_hash], self._queues[waiter.queue][waiter]
        if not self._queues[waiter.queue]:
            del self._queues[waiter.queue]

    def has_namesake(self, waiter: Waiter) -> bool:
        others = (other for other in self._queues[waiter.queue] if other is not waiter)
        return any(waiter.may_be(other) for other in others)

    def in_use(self) -> list[tuple[str, str]]:
        """The scope and game of each queue in which someone waits."""
        return list(self._queues)

    def lapsed(self, now: float) -> list[Waiter]:
        return self._unclaimed() if now >= self._leases_end_at else []

    def next_due(self) -> float:
        return self._leases_end_at if self._unclaimed() else float("inf")

    def next_party(self, game: str, size: int, scope: str = "") -> list[Waiter]:
        """The first `size` waiters who are different people, or none if there are too few.

        A ticket that is not claimed yet holds up those behind it, so that it keeps its place.
        """
        party: list[Waiter] = []
        for waiter in self._queues.get((scope, game), ()):
            if waiter.address is None:
                break
            if not any(waiter.may_be(other) for other in party):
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
