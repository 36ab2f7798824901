"""Turns tickets into tables. Whatever changes the queues runs inside the lobby's transaction."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

from gamenight.core.codes import derive_code
from gamenight.core.model import Profile
from gamenight.core.profiles import unique_names
from gamenight.core.sanitize import clean_name
from gamenight.errors import LimitExceeded
from gamenight.protocol import addresses, codec
from gamenight.protocol.lobby import Enqueue, SeatLocation
from gamenight.protocol.table import Listed
from gamenight.rules.game import AnyGame
from gamenight.rules.options import resolve_options, split_options
from gamenight.rules.registry import find_game, installed

from ..store import Store
from ..store.journal import SeatTaken, TableSpec
from .queues import Queues, Waiter

MAX_WAITERS = 10_000
DROP_IN_OPEN_S = 3600.0  # for which newcomers are still sent to a drop-in table that all have left


class Matchmaker:
    def __init__(
        self,
        store: Store,
        defaults: Mapping[str, Mapping[str, str]],
        now: float,
        wall: Callable[[], float],
    ) -> None:
        self.queues = Queues(store.tickets.all(), now)
        self._store = store
        self._wall = wall
        self._defaults = defaults
        self._options = {
            name: _queue_options(game, defaults.get(name, {})) for name, game in installed().items()
        }

    def enqueue(
        self,
        sender: str,
        request: Enqueue,
        player: Profile | None,
        token_hash: bytes,
        scope: str,
        outbox: list[codec.Item],
    ) -> SeatLocation:
        if code := self._store.tables.locate(token_hash):
            return SeatLocation(code)
        game, name = find_game(request.game), player.name if player else clean_name(request.name)
        self._check_options(game, scope)
        if game.drop_in:
            return SeatLocation(self._drop_in_table(game, scope, outbox))
        waiter = self.queues.waiters.get(token_hash)
        if waiter is None:
            if len(self.queues.waiters) >= MAX_WAITERS:
                raise LimitExceeded("The queues are full.")
            waiter = self.queues.add(token_hash, game.name, name, scope, player)
            self._store.tickets.add(waiter.ticket)
        waiter.address, waiter.id = sender, request.id
        return SeatLocation(namesake=self.queues.has_namesake(waiter))

    def check_defaults(self) -> None:
        """Raise `Invalid` if the operator's options name content that the server lacks."""
        for name in filter(self._defaults.get, self._defaults):
            self._check_options(find_game(name), "")

    def _check_options(self, game: AnyGame, scope: str) -> None:
        own, _ = split_options(game, self._options[game.name])
        game.check_options(own, self._store.content.for_game(game, scope))

    def dequeue(self, token_hash: bytes) -> SeatLocation:
        if waiter := self.queues.waiters.get(token_hash):
            self._remove([waiter])
        return SeatLocation(self._store.tables.locate(token_hash))

    def forget_peer(self, address: str) -> None:
        self._remove(
            [waiter for waiter in self.queues.waiters.values() if waiter.address == address]
        )

    def pair(self, now: float, outbox: list[codec.Item]) -> None:
        self._remove(self.queues.lapsed(now))
        for scope, name in self.queues.in_use():
            size = self._options.get(name, {}).get("seats", 0)
            while party := self.queues.next_party(name, size, scope):
                self._remove(party)
                code = self._make_table(find_game(name), scope, _founders(party), outbox)
                for waiter in party:
                    assert waiter.address
                    outbox.append((waiter.address, 0, codec.encode(SeatLocation(code, waiter.id))))

    def _drop_in_table(self, game: AnyGame, scope: str, outbox: list[codec.Item]) -> str:
        for table in self._store.tables.open_drop_in_tables(
            game.name, self._wall() - DROP_IN_OPEN_S, scope
        ):
            if sum(player.online for player in table.players) < table.options["seats"]:
                return table.code
        return self._make_table(game, scope, [], outbox)

    def _make_table(
        self, game: AnyGame, scope: str, founders: list[SeatTaken], outbox: list[codec.Item]
    ) -> str:
        options, club = self._options[game.name], self._store.clubs.name(scope)
        while True:
            code = derive_code(secrets.token_bytes(16))
            spec = TableSpec.new(
                code, game, options, founders, listed=True, queued=True, scope=scope, club=club
            )
            if self._store.tables.create(spec, self._wall()):
                if not scope:
                    outbox.append(
                        (addresses.PUBLISH + addresses.LISTED, 0, codec.encode(Listed(code)))
                    )
                return code

    def _remove(self, waiters: list[Waiter]) -> None:
        for waiter in waiters:
            self.queues.remove(waiter)
        if waiters:
            self._store.tickets.remove(waiter.ticket for waiter in waiters)


def _founders(party: list[Waiter]) -> list[SeatTaken]:
    tickets = [waiter.ticket for waiter in party]
    names = unique_names(ticket.name for ticket in tickets)
    return [
        SeatTaken(name, ticket.token_hash, player=ticket.player)
        for name, ticket in zip(names, tickets, strict=True)
    ]


def _queue_options(game: AnyGame, defaults: Mapping[str, str]) -> dict[str, Any]:
    seats = game.max_seats if game.drop_in else game.min_seats
    return resolve_options(game, {"seats": seats, **game.queue_defaults, **defaults})
