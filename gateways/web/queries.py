"""The web requests that need no name and no seat, and that the gateway has a part in answering."""

import asyncio
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from gamenight.client.records import updates_in
from gamenight.core.codes import read_code
from gamenight.core.sanitize import clean_name
from gamenight.protocol.base import ShortText
from gamenight.protocol.table import GetReplay
from gamenight.rules.game import AnyGame
from gamenight.rules.options import option_types, resolve_options
from gamenight.rules.registry import installed

from . import messages
from .endpoint import Count, Endpoint, Request, WebSession
from .pages import view_path
from .updates import present

PAGE_BYTES = 2**18  # of a replay: well under what a slow websocket may leave unread
STREAM_STRIDE = 40  # of updates that only add to a stream, a replay has one in so many

# Each network address is made one page at a time, so that a flood only delays itself.
_replay_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


@Endpoint(messages.Games, "GET /api/games")
class Games(Request, tag="games", frozen=True):
    """The games, with their rules, bots and options."""

    async def run(self, session: WebSession) -> messages.Games:
        return describe_games()


@Endpoint(messages.Update)
class Peek(Request, tag="peek", frozen=True):
    """How a table stands, as a spectator would see it."""

    code: ShortText

    async def run(self, session: WebSession) -> messages.Update:
        return present(await session.requester.peek(self.code))


@Endpoint(messages.Replay, "GET /api/tables/{code}/replay")
class Replay(Request, tag="replay", frozen=True):
    """The updates of a finished game, as a spectator got them."""

    code: ShortText
    after: Count = 0

    async def run(self, session: WebSession) -> messages.Replay:
        async with _replay_locks.setdefault(session.requester.caller.address, asyncio.Lock()):
            return await self._page(session)

    async def _page(self, session: WebSession) -> messages.Replay:
        page = await session.requester.call(GetReplay(self.after), read_code(self.code))
        updates: list[messages.Update] = []
        size, sent, steps = 0, None, updates_in(page)
        for update in steps:
            if update.only_streams(sent) and update.seq % STREAM_STRIDE and update is not steps[-1]:
                continue
            if size >= PAGE_BYTES:
                return messages.Replay(updates, more=True)
            updates.append(present(update, True, session.wording(update), sent))
            sent = update
            await asyncio.sleep(0)  # so that moves pass in between
            size += len(msgspec.json.encode(updates[-1]))
        return messages.Replay(updates, page.more)


@Endpoint(messages.Club, "POST /api/clubs", (201,))
class CreateClub(Request, tag="create_club", frozen=True):
    """Make a club. Keep its code: it cannot be looked up."""

    name: ShortText

    async def run(self, session: WebSession) -> messages.Club:
        return messages.Club(clean_name(self.name), await session.requester.create_club(self.name))


def describe_games() -> messages.Games:
    return messages.Games([_describe(game) for game in installed().values()])


@cache
def _describe(game: AnyGame) -> messages.GameInfo:
    return messages.GameInfo(
        name=game.name,
        title=game.title,
        summary=game.summary,
        rules=game.rules,
        help=game.text.help,
        min_seats=game.min_seats,
        max_seats=game.max_seats,
        drop_in=game.drop_in,
        plays_on=game.plays_on,
        bots=list(game.bots),
        options=_option_schemas(game),
        content_kind=game.content_kind,
        view=view_path(game, "view.js"),
        style=view_path(game, "view.css"),
        tv=view_path(game, "tv.js"),
        tv_style=view_path(game, "tv.css"),
        icon=game.menu_icon,
        loads_lazily=bool(game.menu_icon or game.asset_folder),
        allows_resigning=game.allows_resigning,
        allows_agreed_draws=game.allows_agreed_draws,
    )


def _option_schemas(game: AnyGame) -> dict[str, Any]:
    defaults = resolve_options(game, {})
    schemas = {
        key: msgspec.json.schema(kind) | {"default": defaults.get(key)}
        for key, kind in option_types(game).items()
        if key != "clock" or game.turn_clock
    }
    schemas["seats"] |= {"minimum": game.min_seats, "maximum": game.max_seats}
    return schemas
