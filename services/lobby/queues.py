"""A first-come, first-served queue for each game. No I/O."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from gamenight.words import name_key

from ..store.tickets import Ticket

LEASE_S = 3.0  # for a ticket's holder to claim it again, after it may have been lost


@dataclass(eq=False)
class Waiter:
    ticket: Ticket
    address: str | None = None  # None until its holder has been heard from
    id: str = ""


class Queues:
    def __init__(self, stored: Iterable[Ticket], now: float) -> None:
        self.waiters: dict[bytes, Waiter] = {}
        self._by_game: defaultdict[str, dict[Waiter, None]] = defaultdict(dict)
        self._last_place = 0
        self._leases_end_at = now + LEASE_S
        for ticket in stored:
            self._add(Waiter(ticket))

    def add(self, token_hash: bytes, game: str, name: str) -> Waiter:
        return self._add(Waiter(Ticket(token_hash, self._last_place + 1, game, name)))

    def remove(self, waiter: Waiter) -> None:
        del self.waiters[waiter.ticket.token_hash], self._by_game[waiter.ticket.game][waiter]

    def has_namesake(self, waiter: Waiter) -> bool:
        key = name_key(waiter.ticket.name)
        others = (other for other in self._by_game[waiter.ticket.game] if other is not waiter)
        return any(name_key(other.ticket.name) == key for other in others)

    def games(self) -> list[str]:
        return [game for game, waiters in self._by_game.items() if waiters]

    def lapsed(self, now: float) -> list[Waiter]:
        return self._unclaimed() if now >= self._leases_end_at else []

    def next_due(self) -> float:
        return self._leases_end_at if self._unclaimed() else float("inf")

    def next_party(self, game: str, size: int) -> list[Waiter]:
        """The first to have come, with no name twice; or nobody.

        A ticket that is not claimed yet holds up those behind it, so that it keeps its place.
        """
        party: dict[str, Waiter] = {}
        for waiter in self._by_game[game]:
            if waiter.address is None:
                break
            party.setdefault(name_key(waiter.ticket.name), waiter)
            if len(party) == size:
                return list(party.values())
        return []

    def _unclaimed(self) -> list[Waiter]:
        return [waiter for waiter in self.waiters.values() if waiter.address is None]

    def _add(self, waiter: Waiter) -> Waiter:
        self.waiters[waiter.ticket.token_hash] = waiter
        self._by_game[waiter.ticket.game][waiter] = None
        self._last_place = waiter.ticket.place
        return waiter
