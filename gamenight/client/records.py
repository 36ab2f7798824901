"""Asking about games that are over."""

from collections.abc import AsyncIterator

from gamenight.core.codes import read_code
from gamenight.core.model import PastGame, Standing
from gamenight.protocol import addresses, lobby
from gamenight.protocol.table import Replay, ReplayPage

from .connection import Connection
from .update import Update


class Records:
    """The history and standings of a club, or of everyone who plays outside clubs."""

    def __init__(self, bus: Connection, club: str) -> None:
        self._bus = bus
        self._club = club

    async def history(self, game: str = "", limit: int = 20) -> list[PastGame]:
        """Finished, listed games, newest first."""
        games: list[PastGame] = []
        while len(games) < limit:
            request = lobby.GetHistory(game, self._club, len(games))
            page = await self._bus.request(addresses.LOBBY, request, lobby.History)
            games += page.games
            if not page.more:
                break
        # A game that ends between two pages pushes one onto both.
        return list({past.table.code: past for past in games}.values())[:limit]

    async def standings(self, game: str = "", limit: int | None = None) -> list[Standing]:
        """By game, and best first."""
        rows: list[Standing] = []
        while limit is None or len(rows) < limit:
            request = lobby.GetStandings(game, self._club, len(rows))
            page = await self._bus.request(addresses.LOBBY, request, lobby.Standings)
            rows += page.rows
            if not page.more:
                break
        return list({(row.game, row.name, row.bot): row for row in rows}.values())[:limit]

    async def replay(self, code: str) -> AsyncIterator[Update]:
        """Each update of a finished game, as a spectator got it."""
        address, seq, table = addresses.TABLE + read_code(code), 0, None
        while True:
            page = await self._bus.request(address, Replay(seq), ReplayPage)
            for delta in page.updates:
                seq, table = delta.seq, delta.table or table
                assert table
                yield Update(delta, table, delta.events)
            if not page.more:
                return
