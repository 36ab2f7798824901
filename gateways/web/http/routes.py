"""The HTTP API. `ROUTES` makes both the router and the OpenAPI document."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Annotated, Any, get_args

import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from gamenight.client import Client
from gamenight.errors import Invalid, NotFound
from gamenight.protocol.lobby import Skip

from .. import deeds, messages, questions, requests
from ..context import CONTEXT
from ..guards import MAX_MESSAGE_BYTES, as_json, decode
from ..updates import present
from . import sse
from .seat_sessions import HeldSeats, HttpSeatSession, NoSeat

HELD = web.AppKey("held", HeldSeats)
SWEEP_S = 5.0
CLUB = "Gamenight-Club"  # a header, since proxies log addresses


class Query(Struct, frozen=True):
    after: (
        Annotated[requests.Count, Meta(description="Add the events since this update.")] | None
    ) = None
    text: Annotated[bool, Meta(description="Add the update in words.")] = False
    wait: Annotated[
        int, Meta(ge=0, le=60, description="Seconds to wait for your turn; with `after`, for news.")
    ] = 0
    name: Annotated[requests.ShortText, Meta(description="What to call it.")] = ""
    game: Annotated[requests.ShortText, Meta(description="Only this game.")] = ""
    skip: Annotated[Skip, Meta(description="How many rows you have already.")] = 0


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    about: str | None
    answer: Any = None  # the type of its JSON, or of each event's; None for no content
    body: Any = None  # a request's type, or bytes
    query: tuple[str, ...] = ()
    statuses: tuple[int, ...] = (200,)
    takes_club: bool = False

    @property
    def takes_token(self) -> bool:
        return self.path.split("/")[2] == "seat"

    @property
    def is_stream(self) -> bool:
        return self.path.endswith("/events")


def mount(app: web.Application) -> None:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(SWEEP_S)
            app[HELD].release_idle(time.monotonic())

    async def sweeping(_: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(sweep())
        yield
        task.cancel()

    app[HELD] = HeldSeats(app[CONTEXT].client, app[CONTEXT].secret)
    app.cleanup_ctx.append(sweeping)
    for route in ROUTES:
        app.router.add_route(route.method, route.path, route.handler)


# Handlers


async def _ask(kind: Any, request: web.Request) -> web.Response:
    query = _query(request)
    fields = msgspec.structs.asdict(query) | {"after": query.after or 0} | dict(request.match_info)
    if request.method == "POST":
        fields["data"] = await request.read()
    result = await questions.answer(_client(request), _convert(fields, kind), query.text)
    return as_json(result, 201 if kind is requests.Upload else 200)


async def _club(request: web.Request) -> web.Response:
    client = _client(request)
    if not client._club:
        raise Invalid(f"Send the club's code as {CLUB}: CODE.")
    return as_json(messages.Club(await client._club_name(), client._club))


async def _create_club(request: web.Request) -> web.Response:
    wanted = await _body(request, requests.CreateClub)
    return as_json(await questions.answer(request.app[CONTEXT].client, wanted, False), 201)


async def _table(request: web.Request) -> web.Response:
    query = _query(request)
    update = await questions.peek(
        request.app[CONTEXT].client, request.match_info["code"], query.after
    )
    return as_json(present(update, True, query.text))


async def _table_events(request: web.Request) -> web.StreamResponse:
    query, follower = _query(request), HttpSeatSession(request.app[CONTEXT].client)
    with closing(follower.session):
        await follower.session.watch(request.match_info["code"])
        return await sse.stream(request, follower, query.after, query.text)


async def _arrive(kind: Any, request: web.Request) -> web.Response:
    query, arrival = _query(request), await _body(request, kind)
    club = request.headers.get(CLUB, "")
    async with request.app[HELD].new(arrival, _key(request), club) as (token, follower):
        after = 0 if query.after is None else query.after
        seat = await _seat_of(token, follower, after, query.text)
    return as_json(seat, 201 if seat.code else 202)


async def _seat(request: web.Request) -> web.Response:
    query = _query(request)
    async with _held(request) as (token, follower):

        def is_due() -> bool:
            if request.app[HELD].is_stopping:
                return True
            if not (feed := follower.session.feed):
                return False
            if query.after is not None:
                return feed.latest.seq != query.after
            status = feed.latest.table.status
            return status == "over" or (status == "playing" and feed.latest.my_turn)

        await follower.until(is_due, query.wait)
        return as_json(await _seat_of(token, follower, query.after, query.text))


async def _seat_events(request: web.Request) -> web.StreamResponse:
    query = _query(request)
    async with _held(request) as (_, follower):
        return await sse.stream(request, follower, query.after, query.text)


async def _command(kind: Any, request: web.Request) -> web.Response:
    query, command = _query(request), await _body(request, kind)
    async with _held(request) as (token, follower):
        session = follower.session
        feed = session.feed
        before = feed.latest.seq if feed and query.after is None else query.after
        await deeds.command(
            session, msgspec.structs.replace(command, key=_key(request) or command.key)
        )
        await session.settle()
        after = before if session.feed is feed else 0
        return as_json(await _seat_of(token, follower, after, query.text))


async def _leave(request: web.Request) -> web.Response:
    """A seat that is gone has been left, so a repeat gets the same answer."""
    with suppress(NoSeat):
        async with request.app[HELD].of(_token(request)) as (_, follower):
            await follower.session.leave()
    return web.Response(status=204)


async def _away(request: web.Request) -> web.Response:
    async with _held(request) as (_, follower):
        follower.session.detach()
    return web.Response(status=204)


async def _seat_of(
    token: str, follower: HttpSeatSession, after: int | None, in_words: bool
) -> messages.Seat:
    if follower.is_out:
        raise follower.why_out or NotFound("You no longer have that seat.")
    if not (feed := follower.session.feed):
        return messages.Seat(token, None, None)
    update = await follower.since(feed, after)
    return messages.Seat(token, feed.code, present(update, True, in_words))


# Reading a request


def _convert(fields: dict[str, Any], kind: Any) -> Any:
    try:
        return msgspec.convert(fields, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(f"Not a request: {error!s:.200}.") from None


def _query(request: web.Request) -> Query:
    query: Query = _convert(dict(request.query), Query)
    return query


def _client(request: web.Request) -> Client:
    return request.app[CONTEXT].client.in_club(request.headers.get(CLUB, ""))


_decoder = cache(msgspec.json.Decoder)


async def _body(request: web.Request, kind: Any) -> Any:
    """JSON whatever its Content-Type, so that a bare `curl -d` will do."""
    body = await request.read()
    if len(body) > MAX_MESSAGE_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_MESSAGE_BYTES, len(body))
    try:
        return decode(_decoder(kind), body or b"{}")
    except Invalid as error:
        if kind is requests.Act:
            raise Invalid(f'{error} Send a move as {{"action": MOVE}}.') from None
        raise


def _key(request: web.Request) -> str | None:
    key = request.headers.get("Idempotency-Key")
    if key is not None and not (0 < len(key) <= 200 and key.isascii()):
        raise Invalid("An Idempotency-Key has 1 to 200 ASCII characters.")
    return key


def _token(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (0 < len(token) <= 200 and token.isascii()):
        raise _unauthorized("Send your seat's token as Authorization: Bearer TOKEN.")
    return token.strip()


@asynccontextmanager
async def _held(request: web.Request) -> AsyncIterator[tuple[str, HttpSeatSession]]:
    try:
        async with request.app[HELD].of(_token(request)) as held:
            yield held
    except NoSeat:
        raise _unauthorized("That token has no seat, and no place in a queue.") from None


def _unauthorized(why: str) -> web.HTTPException:
    return web.HTTPUnauthorized(text=why, headers={"WWW-Authenticate": "Bearer"})


# The routes


def _question(path: str, kind: Any, answer: Any, *query: str) -> Route:
    return Route("GET", path, partial(_ask, kind), kind.__doc__, answer, query=query)


def _file(path: str, kind: Any, status: int, *query: str) -> Route:
    handler = partial(_ask, kind)
    return Route("POST", path, handler, kind.__doc__, messages.Reading, bytes, query, (status,))


def _post(path: str, handler: Any, kind: Any, *statuses: int) -> Route:
    return Route(
        "POST", path, partial(handler, kind), kind.__doc__, messages.Seat, kind, _SHOW, statuses
    )


def _in_club(route: Route) -> Route:
    return replace(route, takes_club=True)


_SHOW = ("after", "text")
_EVENT = messages.Update | messages.Exited

ROUTES = [
    _question("/api/games", requests.Games, messages.Games),
    _in_club(_question("/api/games/{game}/catalog", requests.Catalog, messages.Catalog)),
    _in_club(_file("/api/games/{game}/catalog", requests.Upload, 201, "name")),
    _file("/api/games/{game}/check", requests.Check, 200),
    _question("/api/people", requests.Who, messages.People),
    _in_club(_question("/api/history", requests.History, messages.History, "game", "skip")),
    _in_club(_question("/api/standings", requests.Standings, messages.Standings, "game", "skip")),
    _in_club(Route("GET", "/api/club", _club, "A club's name.", messages.Club)),
    Route(
        "POST",
        "/api/clubs",
        _create_club,
        requests.CreateClub.__doc__,
        messages.Club,
        requests.CreateClub,
        statuses=(201,),
    ),
    _in_club(_question("/api/tables", requests.Tables, messages.Tables)),
    Route("GET", "/api/tables/{code}", _table, requests.Peek.__doc__, messages.Update, query=_SHOW),
    Route("GET", "/api/tables/{code}/events", _table_events, "Watch.", _EVENT, query=_SHOW),
    _question("/api/tables/{code}/replay", requests.Replay, messages.Replay, *_SHOW),
    _in_club(_post("/api/tables", _arrive, requests.Create, 201)),
    _post("/api/seats", _arrive, requests.Join, 201),
    _in_club(_post("/api/queue", _arrive, requests.Queue, 201, 202)),
    Route("GET", "/api/seat", _seat, "Your seat.", messages.Seat, query=(*_SHOW, "wait")),
    Route("GET", "/api/seat/events", _seat_events, "Follow your seat.", _EVENT, query=_SHOW),
    *(
        _post(f"/api/seat/{kind.__struct_config__.tag}", _command, kind, 200)
        for kind in get_args(requests.Command)
    ),
    Route("POST", "/api/seat/leave", _leave, requests.Leave.__doc__, statuses=(204,)),
    Route("POST", "/api/seat/away", _away, requests.Away.__doc__, statuses=(204,)),
]
