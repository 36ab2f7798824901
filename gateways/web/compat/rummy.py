"""The Rummy REST routes, to be mounted at `/v1`."""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from gamenight import errors
from gamenight.client import Feed
from gamenight.core.codes import new_id
from gamenight.events import Ended
from gamenight.games import rummy

from ..codec import json_response
from ..context import REQUESTER
from ..middleware.errors import STATUS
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


def rummy_app(seat_key: bytes) -> web.Application:
    routes = _Routes(seat_key)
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
    def __init__(self, seat_key: bytes) -> None:
        shared = partial(RummyTables, seat_key=seat_key, hints={}, holds={})
        self._tables: Callable[[web.Request], RummyTables] = lambda each: shared(each[REQUESTER])

    async def create(self, request: web.Request) -> web.Response:
        await self._tables(request).create((await _read(request, Game)).game_name)
        return json_response({})

    async def join(self, request: web.Request) -> web.Response:
        asked = await _read(request, Joining)
        secret = asked.player_secret or new_id()
        if asked.strategy:
            seat = await self._tables(request).add_bot(
                asked.game_name, asked.player_name, asked.strategy
            )
        else:
            seat = await self._tables(request).join(asked.game_name, asked.player_name, secret)
        return json_response({"player_id": seat, "player_secret": secret})

    async def start(self, request: web.Request) -> web.Response:
        await self._tables(request).start((await _read(request, Game)).game_name)
        return json_response({})

    async def state(self, request: web.Request) -> web.Response:
        return json_response(
            show_state(await self._tables(request).find((await _read(request, Game)).game_name))
        )

    async def hand(self, request: web.Request) -> web.Response:
        view = (await self._tables(request).look(await _read(request, Who))).view
        return json_response({"cards": show_cards(view.hand if view else ())})

    async def pick_up_stock(self, request: web.Request) -> web.Response:
        drawn = await self._act(request, await _read(request, Who), rummy.Draw(), rummy.CardDrawn)
        return json_response({"card": show_cards([drawn.card])[0]})

    async def pick_up_discard(self, request: web.Request) -> web.Response:
        asked = await _read(request, Taking)
        took = await self._act(request, asked, rummy.Take(asked.n_cards), rummy.Took)
        return json_response({"cards": show_cards(took.cards)})

    async def play_cards(self, request: web.Request) -> web.Response:
        asked = await _read(request, Playing)
        play = rummy.Play(tuple(card.read() for card in asked.cards))
        return json_response(
            {"score": (await self._act(request, asked, play, rummy.Played)).points}
        )

    async def discard(self, request: web.Request) -> web.Response:
        asked = await _read(request, Discarding)
        await self._tables(request).act(asked, rummy.Discard(asked.card.read()))
        return json_response({})

    async def call_rummy(self, request: web.Request) -> web.Response:
        asked = await _read(request, Playing)
        await self._tables(request).act(
            asked, rummy.CallRummy(tuple(card.read() for card in asked.cards))
        )
        return json_response({})

    async def subscribe(self, request: web.Request) -> web.StreamResponse:
        now = await self._tables(request).find((await _read(request, Game)).game_name)
        response = web.StreamResponse(
            headers={"Content-Type": "application/json", "X-Accel-Buffering": "no"}
        )
        feed = Feed(await request[REQUESTER].watch(now.table.code, after=now.seq))
        # Once the stream has begun, all that an error can do is end it.
        with closing(feed), suppress(ConnectionError, errors.GamenightError):
            await response.prepare(request)
            async for update in feed:
                events = [Ended(now.table.result)] if now.table.result else update.events
                for shown in filter(None, map(show_event, events)):
                    await response.write(msgspec.json.encode({"result": shown}) + b"\n")
        return response

    async def _act(
        self, request: web.Request, who: Who, action: rummy.Action, outcome: type
    ) -> Any:
        """Make a move, and return the event that tells what came of the move."""
        update = await self._tables(request).act(who, action)
        return next(event for event in update.events if isinstance(event, outcome))


async def _read(request: web.Request, kind: type[Fields]) -> Fields:
    body = await request.clone(client_max_size=MAX_BODY_BYTES).read()
    return read_fields(kind, request.match_info, request.query, body)


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except errors.GamenightError as error:
        return json_response({"error": str(error)}, STATUS.get(type(error), 500))
    except web.HTTPClientError as error:
        return json_response({"error": f"{error.reason}."}, error.status)
