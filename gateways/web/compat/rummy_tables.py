"""Finds the table behind a Rummy game's name, and the seat behind a player's secret.

Nothing is stored for this. The nth game of a name has a code derived from the name and n, and a
seat has a token derived from the code, the player's name and the secret. Stored games depend on
both derivations, so they must never change.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b

from gamenight.client.requester import Requester
from gamenight.client.update import RawUpdate, Update
from gamenight.core.codes import derive_code, new_id, new_token
from gamenight.core.sanitize import clean_name, name_key
from gamenight.errors import Conflict, Displaced, Forbidden, LimitExceeded, NotFound
from gamenight.games.rummy import Action, Rummy
from gamenight.protocol.commands import AddBot, AnyCommand, Move, Start
from gamenight.protocol.table import AdminCommand, Create, Detach, Join, SeatCommand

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


@dataclass(frozen=True)
class RummyTables:
    """The tables as one request sees them. All requests share the two dictionaries."""

    requester: Requester
    seat_key: bytes
    hints: dict[str, int]  # each name's newest game when we last looked
    holds: dict[str, tuple[str, asyncio.TimerHandle]]  # each token's join, and when it ends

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
                await self.requester.call(create, self._code(game_name, count + 1))
                return
        raise Conflict(f"There is already a game called {game_name}.")

    async def join(self, game_name: str, player_name: str, secret: str) -> int:
        """Take a seat, and return its number. The same name and secret again get the same seat."""
        code, name = (await self.find(game_name)).table.code, clean_name(player_name)
        seat = (await self._hold(code, self._token(code, name, secret), name)).seat
        assert seat is not None
        return seat

    async def add_bot(self, game_name: str, player_name: str, strategy: str) -> int:
        code, name = (await self.find(game_name)).table.code, clean_name(player_name)
        await self._admin_command(code, AddBot(strategy, name=name))
        players = (await self.requester.peek(code)).table.players
        for number, player in enumerate(players):
            if player.name == name:
                return number
        raise Conflict(f"The table's host has removed {name}.")

    async def start(self, game_name: str) -> None:
        table = (await self.find(game_name)).table
        started_by_itself = table.status == "playing" and len(table.players) == Rummy.max_seats
        if not started_by_itself:
            await self._admin_command(table.code, Start())

    async def look(self, who: Who) -> Update:
        return await self._hold(*await self._seat(who))

    async def act(self, who: Who, action: Action) -> Update:
        """Make a move, and return the seat's update, whose events begin with those of this move."""
        code, token = await self._seat(who)
        try:
            done = await self.requester.call(SeatCommand(new_id(), token, Move(action)), code)
        except Forbidden:
            raise Forbidden(WRONG_SECRET) from None
        return await self._hold(code, token, after=done.seq - 1)

    # Names

    async def _newest(self, game_name: str) -> tuple[int, Update | None]:
        """How many games a name has had, and the last. Doubles its step, and then bisects."""
        count = self.hints.get(game_name, 1)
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
        if len(self.hints) >= MAX_HINTS:
            self.hints.clear()
        self.hints[game_name] = count
        return count, newest

    async def _nth(self, game_name: str, number: int) -> Update | None:
        try:
            # A game's name is public, so a miss does not count as guessing a code.
            return Update(await self.requester.unlimited().peek(self._code(game_name, number)))
        except NotFound:
            return None

    def _code(self, game_name: str, number: int) -> str:
        return derive_code(self._derive("table", game_name, number))

    # Seats

    async def _seat(self, who: Who) -> tuple[str, str]:
        """A player's table code and seat token. Only the table can check the token."""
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
        """Keep the seat online for `ONLINE_S`, and return its update."""
        # Resuming a hold writes nothing to the journal.
        hold = self.holds[token][0] if token in self.holds else new_id()
        self._forget(token)
        timer = asyncio.get_running_loop().call_later(ONLINE_S, self._detach, code, token, hold)
        self.holds[token] = hold, timer
        join = Join(hold, token, name, after)
        try:
            return Update(RawUpdate.of(await self.requester.call(join, code)))
        except Displaced:  # by another gateway, or by a bot that stood in
            self._forget(token)
            return await self._hold(code, token, name, after)
        except (Conflict, Forbidden, NotFound, LimitExceeded) as error:
            self._forget(token)
            raise Forbidden(WRONG_SECRET) if isinstance(error, Forbidden) else error from None

    def _detach(self, code: str, token: str, hold: str) -> None:
        self._forget(token)
        self.requester.connection.request_nowait(Detach(token, hold), code)

    def _forget(self, token: str) -> None:
        if held := self.holds.pop(token, None):
            held[1].cancel()

    async def _admin_command(self, code: str, command: AnyCommand) -> None:
        await self.requester.call(AdminCommand(new_id(), command), code)

    def _derive(self, *parts: str | int) -> bytes:
        text = json.dumps(parts).encode()
        return blake2b(text, key=self.seat_key, digest_size=16, person=b"rummy-v1").digest()
