"""The web requests about tournaments that are not derived from the bus's."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from msgspec import Struct

from gamenight.client.tournament import follow_tournament, get_tournament, get_tournaments
from gamenight.errors import GamenightError, NotFound
from gamenight.protocol.base import ShortText
from gamenight.protocol.room import FindRoom
from gamenight.protocol.tournament import GetTournaments, Number, TournamentList
from gamenight.protocol.tournament_info import TournamentInfo, TournamentSummary

from . import messages
from .endpoint import Endpoint, Request, WebSession

_STREAM = "tournament"


class ClubsTournaments(Struct, frozen=True):
    room: str | None  # the code of the club's room, once someone has been there
    tournaments: list[TournamentSummary]


@Endpoint(ClubsTournaments, "GET /api/club/tournaments", takes_club=True)
class ClubTournaments(Request, tag="club_tournaments", frozen=True):
    """Your club's tournaments, newest first, without going into its room. For its members."""

    async def run(self, session: WebSession) -> ClubsTournaments:
        room = (await session.requester.call(FindRoom())).id or ""
        try:
            listed = await session.requester.unlimited().call(GetTournaments(), room)
        except NotFound:
            return ClubsTournaments(None, [])
        return ClubsTournaments(listed.room, listed.tournaments)


@Endpoint(TournamentList, "GET /api/rooms/{code}/tournaments")
class RoomTournaments(Request, tag="room_tournaments", frozen=True):
    """A room's tournaments, newest first."""

    code: ShortText = ""

    async def run(self, session: WebSession) -> TournamentList:
        return await get_tournaments(session.requester, self.code or session.require_room().code)


@Endpoint(TournamentInfo, "GET /api/rooms/{code}/tournaments/{tournament}")
class RoomTournament(Request, tag="room_tournament", frozen=True):
    """A tournament's entrants, matches and standings."""

    tournament: Number
    code: ShortText = ""

    async def run(self, session: WebSession) -> TournamentInfo:
        code = self.code or session.require_room().code
        return await get_tournament(session.requester, code, self.tournament)


@Endpoint(TournamentInfo)
class TournamentFollow(Request, tag="tournament_follow", frozen=True):
    """Get a room's tournament, and then each change to it, in place of any that you followed."""

    code: ShortText
    tournament: Number

    async def run(self, session: WebSession) -> TournamentInfo:
        session.stop_stream(_STREAM)
        changes = follow_tournament(session.requester, self.code, self.tournament)
        first = await anext(changes)
        task = asyncio.create_task(_push(changes, session))
        session.streams[_STREAM] = task.cancel
        return first


@Endpoint()
class TournamentUnfollow(Request, tag="tournament_unfollow", frozen=True):
    """Stop following a tournament."""

    async def run(self, session: WebSession) -> None:
        session.stop_stream(_STREAM)


async def _push(changes: AsyncGenerator[TournamentInfo, None], session: WebSession) -> None:
    try:
        async with aclosing(changes):
            async for tournament in changes:
                session.push(messages.Tournament(tournament))
    except GamenightError as why:
        session.push(messages.Tournament(None, str(why)))
