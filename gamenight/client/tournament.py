"""Reads a room's tournaments by its code, and keeps up with one as it changes."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import closing

from gamenight.core.codes import read_code
from gamenight.errors import GamenightError, NotFound, Unavailable
from gamenight.protocol.room import RoomInfo
from gamenight.protocol.tournament import GetTournament, GetTournaments, TournamentList
from gamenight.protocol.tournament_info import TournamentInfo

from .requester import Requester
from .room_requests import RoomSubscription, find_room, follow_room

RETRY_S = 1.0


async def get_tournaments(requester: Requester, code: str) -> TournamentList:
    room = await find_room(requester, code)
    return await requester.call(GetTournaments(read_code(code, "room")), room)


async def get_tournament(requester: Requester, code: str, number: int) -> TournamentInfo:
    room = await find_room(requester, code)
    return await requester.call(GetTournament(number, read_code(code, "room")), room)


async def follow_tournament(
    requester: Requester, code: str, number: int
) -> AsyncGenerator[TournamentInfo, None]:
    """Yield a tournament now and after each change, without going into its room.

    Changes that come faster than they are read are joined. Once it has begun, it waits out any
    crash, and raises only if the caller may no longer look, or the tournament is gone.
    """
    room, code = await find_room(requester, code), read_code(code, "room")
    yield (last := await requester.call(GetTournament(number, code), room))
    requester = requester.unlimited()  # the code was right
    while True:
        try:
            # A member may have come by a code that has been replaced, or it may be replaced now.
            code = (await requester.call(GetTournaments(code), room)).room
            with closing(await follow_room(requester, room, code)) as subscription:
                async for info in _states(subscription):
                    if _is_stale(last, info):
                        yield (last := await requester.call(GetTournament(number, code), room))
        except Unavailable:
            await asyncio.sleep(RETRY_S)
        except NotFound:
            await requester.call(GetTournament(number, code), room)  # unless it is only the code


async def _states(subscription: RoomSubscription) -> AsyncIterator[RoomInfo]:
    """Yield a room's latest state whenever it is new. Raises why it can no longer be followed."""
    changed, errors = asyncio.Event(), list[GamenightError]()

    def on_close(why: GamenightError) -> None:
        errors.append(why)
        changed.set()

    subscription.set_listener(lambda *_: changed.set(), on_close)
    while await changed.wait() and not errors:
        changed.clear()
        yield subscription.state
    raise errors[0]


def _is_stale(tournament: TournamentInfo, room: RoomInfo) -> bool:
    revisions = {each.number: each.revision for each in room.tournaments}
    return revisions.get(tournament.number) != tournament.revision
