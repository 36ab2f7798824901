"""Queries about finished games."""

from collections.abc import AsyncIterator

from gamenight.core.codes import read_code
from gamenight.core.model import PastGame, Standing
from gamenight.protocol.lobby import GetHistory, GetStandings
from gamenight.protocol.table import GetReplay, ReplayPage

from .requester import Requester
from .update import RawUpdate, Update


class Records:
    """The history and standings of a club, or of everyone who plays outside clubs.

    Its methods raise `NotFound` for an unknown game, club or table.
    """

    def __init__(self, requester: Requester) -> None:
        self._requester = requester

    async def history(self, game: str = "", limit: int = 20) -> list[PastGame]:
        """The finished, listed games, newest first."""
        games: list[PastGame] = []
        while len(games) < limit:
            page = await self._requester.call(GetHistory(game, skip=len(games)))
            games += page.games
            if not page.more:
                break
        # A game that ends between two pages pushes one onto both.
        return list({past.table.code: past for past in games}.values())[:limit]

    async def standings(
        self, game: str = "", limit: int | None = None, *, season: int = 0
    ) -> list[Standing]:
        """Each player's record, by game and best first: now, or in a club's past `season`."""
        rows: list[Standing] = []
        while limit is None or len(rows) < limit:
            page = await self._requester.call(GetStandings(game, skip=len(rows), season=season))
            rows += page.rows
            if not page.more:
                break
        return list({(row.game, row.name, row.bot, row.player): row for row in rows}.values())[
            :limit
        ]

    async def replay(self, code: str) -> AsyncIterator[Update]:
        """Yield a game's updates, as a spectator got them. Raises `Conflict` if it is not over."""
        page = ReplayPage([], more=True)
        while page.more:
            after = page.updates[-1].seq if page.updates else 0
            page = await self._requester.call(GetReplay(after), read_code(code))
            for update in updates_in(page):
                yield Update(update)


def updates_in(page: ReplayPage) -> list[RawUpdate]:
    """A page's updates. The first has the table, and later ones only when it has changed."""
    updates: list[RawUpdate] = []
    for message in page.updates:
        updates.append(RawUpdate.of(message, updates[-1] if updates else None))
    return updates
