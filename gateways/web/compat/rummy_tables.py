"""Finds the table behind a Rummy game's name, and the seat behind a player's secret.

Nothing is stored for this. The nth game of a name has a code derived from the name and n, and a
seat has a token derived from the code, the player's name and the secret. Stored games depend on
both derivations, so they must never change.
"""

import asyncio
import json
from contextlib import suppress
from hashlib import blake2b

from gamenight.access.checks import on_behalf_of
from gamenight.bus.keys import Keys
from gamenight.client import Update
from gamenight.client.connection import Connection
from gamenight.core.codes import derive_code, new_id, new_token
from gamenight.core.sanitize import clean_name, name_key
from gamenight.errors import Conflict, Displaced, Forbidden, LimitExceeded, NotFound
from gamenight.games.rummy import Action, Rummy
from gamenight.protocol import addresses
from gamenight.protocol.base import Done
from gamenight.protocol.commands import AddBot, AnyCommand, Move, Start
from gamenight.protocol.table import AdminCommand, Command, Create, Detach, Join, TableUpdate, Watch

from .rummy_json import Who

# Whatever the server's defaults are: these players hold no connection and see no clock.
OPTIONS = {
    "deals": 1,
    "wrap": True,
    "call": True,
    "seats": Rummy.max_seats,
    "grace": 0,
    "clock": 0,
    "rejoin": "code",
}
ONLINE_S = 300.0  # after a player's last request; then an abandoned table can leave memory
MAX_HINTS = 10_000

WRONG_SECRET = "That player_id and player_secret have no seat in this game."


class RummyTables:
    def __init__(self, bus: Connection, keys: Keys) -> None:
        self._bus = bus
        self._keys = keys
        self._hints: dict[str, int] = {}  # each name's newest game when we last looked
        self._holds: dict[str, tuple[str, asyncio.TimerHandle]] = {}  # by token

    async def find(self, game_name: str) -> Update:
        """The newest game of a name, as a spectator sees it."""
        _, newest = await self._newest(game_name)
        if newest is None:
            raise NotFound(f"There is no game called {game_name}.")
        return newest

    async def create(self, game_name: str) -> None:
        count, newest = await self._newest(game_name)
        if newest is None or newest.table.result:
            create = Create(new_id(), new_token(), game=Rummy.name, options=OPTIONS)
            with suppress(Conflict):  # someone else was quicker
                await self._bus.request(self._address(game_name, count + 1), create, TableUpdate)
                return
        raise Conflict(f"There is already a game called {game_name}.")

    async def join(self, game_name: str, player_name: str, secret: str) -> int:
        """Returns the seat's number. The same name and secret again get the same seat."""
        code, name = (await self.find(game_name)).table.code, clean_name(player_name)
        seat = (await self._hold(code, self._token(code, name, secret), name)).seat
        assert seat is not None
        return seat

    async def add_bot(self, game_name: str, player_name: str, strategy: str) -> int:
        code, name = (await self.find(game_name)).table.code, clean_name(player_name)
        await self._order(code, AddBot(strategy, name=name))
        players = (await self._watch(addresses.TABLE + code)).table.players
        for number, player in enumerate(players):
            if player.name == name:
                return number
        raise Conflict(f"The table's host has removed {name}.")

    async def start(self, game_name: str) -> None:
        table = (await self.find(game_name)).table
        started_by_itself = table.status == "playing" and len(table.players) == Rummy.max_seats
        if not started_by_itself:
            await self._order(table.code, Start())

    async def look(self, who: Who) -> Update:
        return await self._hold(*await self._seat(who))

    async def act(self, who: Who, action: Action) -> Update:
        """Returns the seat's update, whose events begin with those of this move."""
        code, token = await self._seat(who)
        try:
            command = Command(new_id(), token, Move(action))
            done = await self._bus.request(addresses.TABLE + code, command, Done)
        except Forbidden:
            raise Forbidden(WRONG_SECRET) from None
        return await self._hold(code, token, after=done.seq - 1)

    # Names

    async def _newest(self, game_name: str) -> tuple[int, Update | None]:
        """How many games a name has had, and the last. Doubles its step, and then bisects."""
        count = self._hints.get(game_name, 1)
        newest = await self._nth(game_name, count)
        if newest is None:
            return 0, None
        step, missing = 1, None
        while newest.table.result and missing != count + 1:  # only a finished game has a successor
            probe = count + step if missing is None else (count + missing) // 2
            if found := await self._nth(game_name, probe):
                count, newest, step = probe, found, step * 2
            else:
                missing = probe
        if len(self._hints) >= MAX_HINTS:
            self._hints.clear()
        self._hints[game_name] = count
        return count, newest

    async def _nth(self, game_name: str, number: int) -> Update | None:
        try:
            with on_behalf_of(None):  # a name is no secret, so this is no guess
                return await self._watch(self._address(game_name, number))
        except NotFound:
            return None

    def _address(self, game_name: str, number: int) -> str:
        return addresses.TABLE + derive_code(self._derive("table", game_name, number))

    # Seats

    async def _seat(self, who: Who) -> tuple[str, str]:
        """A table's code and a token, which only the table can tell to be right."""
        table = (await self.find(who.game_name)).table
        if not 0 <= who.player_id < len(table.players):
            raise NotFound(f"This game has no player {who.player_id}.")
        name = table.players[who.player_id].name
        return table.code, self._token(table.code, name, who.player_secret)

    def _token(self, code: str, player_name: str, secret: str) -> str:
        return self._derive("seat", code, name_key(player_name), secret).hex()

    async def _hold(
        self, code: str, token: str, name: str = "", after: int | None = None
    ) -> Update:
        """Be online at the table for a while, and see it from the seat."""
        # Resuming a hold writes nothing to the journal.
        hold = self._holds[token][0] if token in self._holds else new_id()
        self._forget(token)
        timer = asyncio.get_running_loop().call_later(ONLINE_S, self._let_go, code, token, hold)
        self._holds[token] = hold, timer
        join = Join(hold, token, name, after)
        try:
            return _update(await self._bus.request(addresses.TABLE + code, join, TableUpdate))
        except Displaced:  # by another gateway, or by a bot that stood in
            self._forget(token)
            return await self._hold(code, token, name, after)
        except (Conflict, Forbidden, NotFound, LimitExceeded) as error:
            self._forget(token)
            raise Forbidden(WRONG_SECRET) if isinstance(error, Forbidden) else error from None

    def _let_go(self, code: str, token: str, hold: str) -> None:
        self._forget(token)
        self._bus.request_nowait(addresses.TABLE + code, Detach(token, hold))

    def _forget(self, token: str) -> None:
        if held := self._holds.pop(token, None):
            held[1].cancel()

    async def _watch(self, address: str) -> Update:
        return _update(await self._bus.request(address, Watch(), TableUpdate))

    async def _order(self, code: str, command: AnyCommand) -> None:
        await self._bus.request(addresses.TABLE + code, AdminCommand(new_id(), command), Done)

    def _derive(self, *parts: str | int) -> bytes:
        text = json.dumps(parts).encode()
        return blake2b(text, key=self._keys.seats, digest_size=16, person=b"rummy-v1").digest()


def _update(snapshot: TableUpdate) -> Update:
    assert snapshot.table
    return Update(snapshot, snapshot.table, snapshot.events)
