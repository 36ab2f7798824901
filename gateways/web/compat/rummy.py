"""The Rummy REST routes, to be mounted at `/v1`."""

from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from gamenight import errors
from gamenight.client import Feed, Update
from gamenight.core.codes import new_id
from gamenight.events import Ended
from gamenight.games import rummy

from ..codec import json_response
from ..context import REQUESTER
from ..middleware.errors import STATUS
from . import rummy_json
from .rummy_json import Discarding, Fields, Game, Joining, Json, Playing, Taking, Who, show_cards
from .rummy_tables import RummyTables

MAX_BODY_BYTES = 16 * 2**10

Endpoint = Callable[[RummyTables, Fields], Awaitable[Json]]

_TABLES = web.AppKey("tables", partial[RummyTables])  # takes a request's requester
_routes = web.RouteTableDef()


def rummy_app(seat_key: bytes) -> web.Application:
    app = web.Application(middlewares=[_errors_as_json])
    app[_TABLES] = partial(RummyTables, seat_key=seat_key, hints={}, holds={})
    app.add_routes(_routes)
    return app


def _route(kind: type[Fields], *routes: str) -> Callable[[Endpoint[Fields]], None]:
    """Serve a function at each "METHOD /path". It takes the request's fields and returns JSON."""

    def register(endpoint: Endpoint[Fields]) -> None:
        async def handle(request: web.Request) -> web.Response:
            return json_response(await endpoint(*await _read(request, kind)))

        for method, path in map(str.split, routes):
            _routes.route(method, path)(handle)

    return register


@_route(Game, "POST /create/{game_name}")
async def create(tables: RummyTables, asked: Game) -> Json:
    await tables.create(asked.game_name)
    return {}


@_route(Joining, "POST /join/{game_name}/{player_name}", "POST /join_game")
async def join(tables: RummyTables, asked: Joining) -> Json:
    secret = asked.player_secret or new_id()
    if asked.strategy:
        seat = await tables.add_bot(asked.game_name, asked.player_name, asked.strategy)
    else:
        seat = await tables.join(asked.game_name, asked.player_name, secret)
    return {"player_id": seat, "player_secret": secret}


@_route(Game, "POST /start/{game_name}")
async def start(tables: RummyTables, asked: Game) -> Json:
    await tables.start(asked.game_name)
    return {}


@_route(Game, "GET /state/{game_name}")
async def state(tables: RummyTables, asked: Game) -> Json:
    return rummy_json.show_state(await tables.find(asked.game_name))


@_route(Who, "POST /hand", "GET /hand/{game_name}/{player_id}")
async def hand(tables: RummyTables, asked: Who) -> Json:
    view = (await tables.look(asked)).view
    return {"cards": show_cards(view.hand if view else ())}


@_route(Who, "POST /pick_up_stock")
async def pick_up_stock(tables: RummyTables, asked: Who) -> Json:
    drawn = _first(rummy.CardDrawn, await tables.act(asked, rummy.Draw()))
    return {"card": show_cards([drawn.card])[0]}


@_route(Taking, "POST /pick_up_discard")
async def pick_up_discard(tables: RummyTables, asked: Taking) -> Json:
    took = _first(rummy.Took, await tables.act(asked, rummy.Take(asked.n_cards)))
    return {"cards": show_cards(took.cards)}


@_route(Playing, "POST /play_cards")
async def play_cards(tables: RummyTables, asked: Playing) -> Json:
    played = _first(rummy.Played, await tables.act(asked, rummy.Play(asked.read_cards())))
    return {"score": played.points}


@_route(Discarding, "POST /discard")
async def discard(tables: RummyTables, asked: Discarding) -> Json:
    await tables.act(asked, rummy.Discard(asked.card.read()))
    return {}


@_route(Playing, "POST /call_rummy")
async def call_rummy(tables: RummyTables, asked: Playing) -> Json:
    await tables.act(asked, rummy.CallRummy(asked.read_cards()))
    return {}


@_routes.get("/subscribe/{game_name}")
async def subscribe(request: web.Request) -> web.StreamResponse:
    tables, asked = await _read(request, Game)
    now = await tables.find(asked.game_name)
    headers = {"Content-Type": "application/json", "X-Accel-Buffering": "no"}
    response = web.StreamResponse(headers=headers)
    feed = Feed(await tables.requester.watch(now.table.code, after=now.seq))
    # Once the stream has begun, all that an error can do is end it.
    with closing(feed), suppress(ConnectionError, errors.GamenightError):
        await response.prepare(request)
        if request.method == "HEAD":
            return response
        async for update in feed:
            events = [Ended(now.table.result)] if now.table.result else update.events
            for shown in filter(None, map(rummy_json.show_event, events)):
                await response.write(msgspec.json.encode({"result": shown}) + b"\n")
    return response


async def _read(request: web.Request, kind: type[Fields]) -> tuple[RummyTables, Fields]:
    body = await request.clone(client_max_size=MAX_BODY_BYTES).read()
    fields = rummy_json.read_fields(kind, request.match_info, request.query, body)
    return request.app[_TABLES](request[REQUESTER]), fields


def _first(kind: type, update: Update) -> Any:
    return next(event for event in update.events if isinstance(event, kind))


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except errors.GamenightError as error:
        return json_response({"error": str(error)}, STATUS.get(type(error), 500))
    except web.HTTPClientError as error:
        return json_response({"error": f"{error.reason}."}, error.status)
