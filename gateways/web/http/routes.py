"""The routes of the HTTP API, from which both the router and the OpenAPI document are made."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, get_args
from urllib.parse import quote

import msgspec
from aiohttp import web

from gamenight.client.tournament_csv import Sheet, to_csv
from gamenight.errors import Invalid, NotFound
from gamenight.protocol.lobby import GetClub
from gamenight.rules.registry import find_game

from ...common.session import SessionListener
from .. import messages, queries, requests, uploads
from ..codec import json_response
from ..context import CONTEXT, REQUESTER
from ..endpoint import Endpoint, KeyedRequest, SeatRequest, WebSession
from ..middleware.player import NEW_KEY
from ..operations import ENDPOINTS
from ..players import NewDevice
from ..tournaments import RoomTournament
from ..updates import present
from . import parameters, sse
from .parameters import CLUB, View
from .seat_sessions import HttpSeatSession, NoSeat, SeatSessions

SESSIONS = web.AppKey("sessions", SeatSessions)
SWEEP_S = 5.0


@dataclass(frozen=True)
class Route:
    line: str  # the method and the path
    handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    summary: str | None
    reply: Any = None  # the type of its JSON, or of each event's; None for no content
    query: dict[str, Any] = field(default_factory=dict)  # the struct that has each parameter
    body: Any = None  # a request's type, or bytes
    statuses: tuple[int, ...] = (200,)
    takes_club: bool = False


def mount(app: web.Application) -> None:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(SWEEP_S)
            app[SESSIONS].close_idle(time.monotonic())

    async def sweeping(_: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(sweep())
        yield
        task.cancel()

    app[SESSIONS] = SeatSessions(app[CONTEXT].gateway.access, app[CONTEXT].secret)
    app.cleanup_ctx.append(sweeping)
    for route in ROUTES:
        method, path = route.line.split()
        app.add_routes([web.route(method, path, route.handler)])  # for a GET, it adds HEAD too


# The handlers of the routes that are derived from requests


async def _query(endpoint: Endpoint, request: web.Request) -> web.Response:
    session = WebSession(parameters.requester(request), SessionListener())
    session.in_words = parameters.view(request).text
    session.url = request.app[CONTEXT].url(request)
    query = await parameters.read(request, endpoint)
    if isinstance(query, KeyedRequest):
        query = msgspec.structs.replace(query, key=parameters.idempotency_key(request) or query.key)
    with closing(session):
        result = await query.run(session)
    if endpoint.statuses == (204,):
        return web.Response(status=204)
    response = json_response(result, endpoint.statuses[0])
    if isinstance(result, NewDevice):
        response[NEW_KEY] = result.key
    return response


async def _arrive(endpoint: Endpoint, request: web.Request) -> web.Response:
    view, arrival = parameters.view(request), await parameters.body(request, endpoint.kind)
    key, requester = parameters.idempotency_key(request), parameters.requester(request)
    async with request.app[SESSIONS].new(requester, arrival, key) as (token, held):
        seat = await _seat_of(token, held, view.after or 0, view.text)
    return json_response(seat, 201 if seat.code else 202)


async def _command(endpoint: Endpoint, request: web.Request) -> web.Response:
    view, command = parameters.view(request), await parameters.body(request, endpoint.kind)
    async with _seat_session(request) as (token, held):
        session, feed = held.session, held.session.feed
        before = feed.latest.seq if feed and view.after is None else view.after
        key = parameters.idempotency_key(request) or command.key
        await msgspec.structs.replace(command, key=key).run(session)
        await session.wait_for_rematch()
        after = before if session.feed is feed else 0
        return json_response(await _seat_of(token, held, after, view.text))


# The handlers of the routes that only HTTP has, or that it has in another form


async def _club(request: web.Request) -> web.Response:
    requester = parameters.requester(request)
    if not (code := requester.caller.club):
        raise Invalid(f"Send the club's code as {CLUB}: CODE.")
    return json_response(messages.Club((await requester.call(GetClub(code))).name, code))


async def _tournament_csv(sheet: Sheet, request: web.Request) -> web.Response:
    query = await parameters.read(request, ENDPOINTS[RoomTournament])
    with closing(WebSession(request[REQUESTER], SessionListener())) as session:
        tournament = await query.run(session)
    file = f"tournament-{tournament.number}-{sheet}.csv"
    return web.Response(
        body=to_csv(tournament, sheet).encode("utf-8-sig"),
        content_type="text/csv",
        charset="utf-8",
        headers={"Content-Disposition": f'attachment; filename="{file}"'},
    )


async def _export(request: web.Request) -> web.Response:
    game, name = find_game(request.match_info["game"]), request.match_info["name"]
    filename, data = await uploads.export(parameters.requester(request), game, name[:2000])
    disposition = f"attachment; filename*=UTF-8''{quote(filename)}"
    return web.Response(body=data, headers={"Content-Disposition": disposition})


async def _table(request: web.Request) -> web.Response:
    view = parameters.view(request)
    update = await request[REQUESTER].peek(request.match_info["code"], view.after)
    return json_response(present(update, True, view.text))


async def _table_events(request: web.Request) -> web.StreamResponse:
    view, held = parameters.view(request), HttpSeatSession(request[REQUESTER])
    code, last = request.match_info["code"], sse.last_event(request)
    # A browser reconnects to the first table's URL, though its stream has gone on to a rematch.
    if last and last[0] != code and (await request[REQUESTER].peek(code, None)).table.next:
        code = last[0]
    with closing(held.session):
        await held.session.watch(code)
        return await sse.stream(request, held, view.after, view.text)


async def _seat(request: web.Request) -> web.Response:
    view = parameters.view(request)
    async with _seat_session(request) as (token, held):

        def is_due() -> bool:
            if request.app[SESSIONS].is_stopping:
                return True
            if not (feed := held.session.feed):
                return False
            if view.after is not None:
                return feed.latest.seq != view.after
            status = feed.latest.table.status
            return status == "over" or (status == "playing" and feed.latest.my_turn)

        await held.wait_until(is_due, view.wait)
        return json_response(await _seat_of(token, held, view.after, view.text))


async def _seat_events(request: web.Request) -> web.StreamResponse:
    view = parameters.view(request)
    async with _seat_session(request) as (_, held):
        return await sse.stream(request, held, view.after, view.text)


async def _leave(request: web.Request) -> web.Response:
    with suppress(NoSeat):  # a seat that is gone has been left, so a repeat gets the same answer
        token = parameters.seat_secret(request)
        async with request.app[SESSIONS].of(request[REQUESTER], token) as (_, held):
            await held.session.leave()
    return web.Response(status=204)


async def _away(request: web.Request) -> web.Response:
    async with _seat_session(request) as (_, held):
        held.session.detach()
    return web.Response(status=204)


async def _seat_of(
    token: str, held: HttpSeatSession, after: int | None, in_words: bool
) -> messages.Seat:
    if held.is_in_lobby:
        raise held.exit_error or NotFound("You no longer have that seat.")
    if not (feed := held.session.feed):
        return messages.Seat(token, None, None)
    update = await held.update_since(feed, after)
    token = held.session.seat.rejoin_code if held.session.seat else token
    return messages.Seat(token, feed.code, present(update, True, in_words))


@asynccontextmanager
async def _seat_session(request: web.Request) -> AsyncIterator[tuple[str, HttpSeatSession]]:
    token = parameters.seat_secret(request)
    try:
        async with request.app[SESSIONS].of(request[REQUESTER], token) as held:
            yield held
    except NoSeat:
        if parameters.TABLE in request.headers:
            raise NotFound("You have no seat at that table.") from None
        raise parameters.unauthorized("That token has no seat, and no place in a queue.") from None


_SHOW: dict[str, Any] = dict.fromkeys(("after", "text"), View)
_EVENT = messages.Update | messages.Exited


def _derived_routes() -> Iterator[Route]:
    for kind, endpoint in ENDPOINTS.items():
        line, reply, query, body = endpoint.http, messages.Seat, _SHOW, kind
        if issubclass(kind, SeatRequest):
            line, handler = f"POST /api/seat/{kind.__struct_config__.tag}", _command
        elif issubclass(kind, requests.Arrival):
            handler = _arrive
        elif line:
            handler, reply, body = _query, endpoint.reply, parameters.body_type(endpoint)
            query = dict.fromkeys(parameters.query_names(endpoint), kind)
            query |= _SHOW if "after" in query else {}  # it returns updates
        else:
            continue
        about = reply, query, body, endpoint.statuses, endpoint.takes_club
        yield Route(line, partial(handler, endpoint), kind.__doc__, *about)


ROUTES = [
    *_derived_routes(),
    Route("GET /api/club", _club, "A club's name.", messages.Club, takes_club=True),
    *(
        Route(
            f"GET /api/rooms/{{code}}/tournaments/{{tournament}}/{sheet}.csv",
            partial(_tournament_csv, sheet),
            f"A tournament's {sheet}, as CSV.",
        )
        for sheet in get_args(Sheet)
    ),
    Route(
        "GET /api/games/{game}/catalog/{name}/file",
        _export,
        "Export a deck or a level. Of a shared deck, you get only the cards that you added.",
        bytes,
        takes_club=True,
    ),
    Route("GET /api/tables/{code}", _table, queries.Peek.__doc__, messages.Update, _SHOW),
    Route("GET /api/tables/{code}/events", _table_events, "Watch.", _EVENT, _SHOW),
    Route("GET /api/seat", _seat, "Your seat.", messages.Seat, _SHOW | {"wait": View}),
    Route("GET /api/seat/events", _seat_events, "Follow your seat.", _EVENT, _SHOW),
    Route("POST /api/seat/leave", _leave, requests.Leave.__doc__, statuses=(204,)),
    Route("POST /api/seat/away", _away, requests.Away.__doc__, statuses=(204,)),
]
