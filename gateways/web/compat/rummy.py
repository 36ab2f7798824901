"""The Rummy REST routes, to be mounted at `/v1`."""

from contextlib import closing, suppress
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from gamenight import errors
from gamenight.bus.keys import Keys
from gamenight.client import Client
from gamenight.core.codes import new_id
from gamenight.events import Ended
from gamenight.games import rummy

from ..guards import STATUS, as_json
from .rummy_json import (
    Discarding,
    Fields,
    Game,
    Joining,
    Playing,
    Taking,
    Who,
    read_fields,
    show_cards,
    show_event,
    show_state,
)
from .rummy_tables import RummyTables

MAX_BODY_BYTES = 16 * 2**10


def rummy_app(client: Client, keys: Keys) -> web.Application:
    routes = _Routes(client, RummyTables(client._bus, keys))
    app = web.Application(middlewares=[_errors_as_json])
    app.add_routes(
        [
            web.post("/create/{game_name}", routes.create),
            web.post("/join/{game_name}/{player_name}", routes.join),
            web.post("/join_game", routes.join),
            web.post("/start/{game_name}", routes.start),
            web.get("/state/{game_name}", routes.state),
            web.get("/subscribe/{game_name}", routes.subscribe, allow_head=False),
            web.post("/hand", routes.hand),
            web.get("/hand/{game_name}/{player_id}", routes.hand),
            web.post("/pick_up_stock", routes.pick_up_stock),
            web.post("/pick_up_discard", routes.pick_up_discard),
            web.post("/play_cards", routes.play_cards),
            web.post("/discard", routes.discard),
            web.post("/call_rummy", routes.call_rummy),
        ]
    )
    return app


class _Routes:
    def __init__(self, client: Client, tables: RummyTables) -> None:
        self._client = client
        self._tables = tables

    async def create(self, request: web.Request) -> web.Response:
        await self._tables.create((await _read(request, Game)).game_name)
        return as_json({})

    async def join(self, request: web.Request) -> web.Response:
        asked = await _read(request, Joining)
        secret = asked.player_secret or new_id()
        if asked.strategy:
            seat = await self._tables.add_bot(asked.game_name, asked.player_name, asked.strategy)
        else:
            seat = await self._tables.join(asked.game_name, asked.player_name, secret)
        return as_json({"player_id": seat, "player_secret": secret})

    async def start(self, request: web.Request) -> web.Response:
        await self._tables.start((await _read(request, Game)).game_name)
        return as_json({})

    async def state(self, request: web.Request) -> web.Response:
        return as_json(show_state(await self._tables.find((await _read(request, Game)).game_name)))

    async def hand(self, request: web.Request) -> web.Response:
        view = (await self._tables.look(await _read(request, Who))).view
        return as_json({"cards": show_cards(view.hand if view else ())})

    async def pick_up_stock(self, request: web.Request) -> web.Response:
        drawn = await self._act(await _read(request, Who), rummy.Draw(), rummy.CardDrawn)
        return as_json({"card": show_cards([drawn.card])[0]})

    async def pick_up_discard(self, request: web.Request) -> web.Response:
        asked = await _read(request, Taking)
        took = await self._act(asked, rummy.Take(asked.n_cards), rummy.Took)
        return as_json({"cards": show_cards(took.cards)})

    async def play_cards(self, request: web.Request) -> web.Response:
        asked = await _read(request, Playing)
        play = rummy.Play(tuple(card.read() for card in asked.cards))
        return as_json({"score": (await self._act(asked, play, rummy.Played)).points})

    async def discard(self, request: web.Request) -> web.Response:
        asked = await _read(request, Discarding)
        await self._tables.act(asked, rummy.Discard(asked.card.read()))
        return as_json({})

    async def call_rummy(self, request: web.Request) -> web.Response:
        asked = await _read(request, Playing)
        await self._tables.act(asked, rummy.CallRummy(tuple(card.read() for card in asked.cards)))
        return as_json({})

    async def subscribe(self, request: web.Request) -> web.StreamResponse:
        now = await self._tables.find((await _read(request, Game)).game_name)
        response = web.StreamResponse(
            headers={"Content-Type": "application/json", "X-Accel-Buffering": "no"}
        )
        feed = await self._client.watch(now.table.code, after=now.seq)
        # Once the stream has begun, all that an error can do is end it.
        with closing(feed), suppress(ConnectionError, errors.GamenightError):
            await response.prepare(request)
            async for update in feed:
                events = [Ended(now.table.result)] if now.table.result else update.events
                for shown in filter(None, map(show_event, events)):
                    await response.write(msgspec.json.encode({"result": shown}) + b"\n")
        return response

    async def _act(self, who: Who, action: rummy.Action, outcome: type) -> Any:
        """Returns the event that tells what came of the move."""
        update = await self._tables.act(who, action)
        return next(event for event in update.events if isinstance(event, outcome))


async def _read(request: web.Request, kind: type[Fields]) -> Fields:
    body = await request.clone(client_max_size=MAX_BODY_BYTES).read()
    return read_fields(kind, request.match_info, request.query, body)


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except errors.GamenightError as error:
        return as_json({"error": str(error)}, STATUS.get(type(error), 500))
    except web.HTTPClientError as error:
        return as_json({"error": f"{error.reason}."}, error.status)
