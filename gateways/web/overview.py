"""Pushes changes in the open tables and the people online to the home screens that are open.

A gateway asks the lobby once a second on behalf of all who look at one list. The cost to the lobby
is then the same for any number of them, and a table's move costs nothing extra.
"""

import asyncio
from collections import OrderedDict

from msgspec import UNSET

from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.errors import Forbidden, GamenightError, NotFound
from gamenight.protocol.overview import GetOverview, Overview

from . import messages
from .endpoint import Endpoint, Request, WebSession

REFRESH_S = 1.0

_NOTHING = Overview([], [], -1)
_STREAM = "overview"

Key = tuple[Connection, str]  # a gateway, and a club or ""


@Endpoint()
class FollowOverview(Request, tag="overview", frozen=True):
    """Get a few of the open tables and of the people online, and then whatever changes."""

    on: bool = True

    async def run(self, session: WebSession) -> None:
        session.stop_stream(_STREAM)
        if self.on:
            overview = await session.requester.call(GetOverview())
            key = session.requester.connection, session.requester.caller.club
            shared = _shared.get(key) or _shared.setdefault(key, SharedOverview(key))
            shared.add(session, overview)


class SharedOverview:
    """The overview of one club, or of the server, and the sessions that follow it."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._latest = _NOTHING
        # Each with the requester that it had then, since a session can go to another club.
        self._sessions: OrderedDict[WebSession, Requester] = OrderedDict()
        self._task = asyncio.create_task(self._refresh())

    def add(self, session: WebSession, overview: Overview) -> None:
        if not self._sessions:
            self._latest = overview
        self._sessions[session] = session.requester.unlimited()
        session.streams[_STREAM] = lambda: self._remove(session)
        session.push(changes(_NOTHING, self._latest))

    def _remove(self, session: WebSession) -> None:
        del self._sessions[session]
        if not self._sessions:
            self._task.cancel()
            del _shared[self._key]

    async def _refresh(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_S)
            # The sessions take turns to ask, so that one which has lost its club is found out.
            session, requester = next(iter(self._sessions.items()))
            self._sessions.move_to_end(session)
            try:
                self._publish(await requester.call(GetOverview()))
            except (Forbidden, NotFound):
                session.stop_stream(_STREAM)
            except GamenightError:
                continue  # the next refresh will do

    def _publish(self, overview: Overview) -> None:
        if overview != self._latest:
            message, self._latest = changes(self._latest, overview), overview
            for each in self._sessions:
                each.push(message)


_shared: dict[Key, SharedOverview] = {}


def changes(old: Overview, new: Overview) -> messages.Overview:
    """The message that takes a client from one overview to the next."""
    codes = [table.code for table in new.tables]
    is_reordered = old is _NOTHING or codes != [table.code for table in old.tables]
    return messages.Overview(
        [table for table in new.tables if table not in old.tables],
        codes if is_reordered else UNSET,
        new.names if old is _NOTHING or new.names != old.names else UNSET,
        new.people,
    )
