"""Our websocket protocol. A connection's requests are carried out one at a time, in order."""

import logging
from functools import partial

import msgspec
from aiohttp import web
from msgspec import UNSET

from gamenight.bus.requests import Request
from gamenight.client import Feed, Seat, Update
from gamenight.core.model import TableInfo
from gamenight.errors import Broken, GamenightError, TooMuch
from gamenight.protocol.commands import Move
from gamenight.rules.game import AnyGame

from ...common.session import Session
from .. import deeds, messages, questions, requests
from ..context import SITE, Site
from ..guards import MAX_MESSAGE_BYTES, decode
from ..updates import present
from .connection import Channel
from .handshake import upgrade

log = logging.getLogger(__name__)

_REQUEST: msgspec.json.Decoder[requests.AnyRequest] = msgspec.json.Decoder(requests.AnyRequest)
_ID = msgspec.json.Decoder(msgspec.defstruct("Id", [("id", int | str)]))


async def serve(request: web.Request) -> web.StreamResponse:
    site = request.app[SITE]
    upgrade(request, lambda: Visitor(site, site.url(request)))


class Visitor(Channel):
    max_message_bytes = MAX_MESSAGE_BYTES

    def __init__(self, site: Site, url: str) -> None:
        super().__init__(site.channels)
        self.session = Session(site.client, self)
        self._table: TableInfo | None = None  # as last sent
        self._in_words = False
        self._move: Request | None = None  # that the engine has yet to answer
        self._hello = messages.Hello(messages.PROTOCOL, site.game, url)

    def greet(self) -> None:
        self.send(self._hello)

    def hear(self, message: bytes) -> None:
        try:
            request = decode(_REQUEST, message)
            if isinstance(request, requests.Act) and (seat := self.session.seat):
                # Most messages are moves, and a task for each would cost more than the move.
                move, id = Move(request.action, request.seen), deeds.bus_id(request)
                self._move = seat._send(move, id, partial(self._moved, request))
                self.hold()
            else:
                self.work_on(self._answer(request))
        except Exception as error:
            self._refuse(error, _id_in(message))

    def refuse(self, why: TooMuch) -> None:
        self._refuse(why, None)

    def hang_up(self) -> None:
        if self._move:
            self.session.client._bus.requests.cancel(self._move)
            self._move = None
        self.session.close()
        del self.session  # it refers back here, so all would wait for the garbage collector

    def _moved(self, request: requests.Act, error: GamenightError | None) -> None:
        self._move = None
        if error:
            self._refuse(error, request.id)
        elif request.id is not None:
            self.send(messages.Ok(request.id))
        self.go_on()

    async def _answer(self, request: requests.AnyRequest) -> None:
        try:
            result = await self._carry_out(request)
        except Exception as error:
            self._refuse(error, request.id)
        else:
            if request.id is not None or result is not UNSET:
                self.send(messages.Ok(request.id, result))

    def _refuse(self, error: Exception, id: int | str | None) -> None:
        if not isinstance(error, GamenightError):
            log.error("a request failed", exc_info=error)
            error = Broken("Something went wrong on the server.")
        self.send(messages.Error(error.code, str(error), UNSET if id is None else id))

    async def _carry_out(self, request: requests.AnyRequest) -> object:
        session = self.session
        match request:
            case requests.Leave():
                await session.leave()
            case requests.AtTable():
                await deeds.command(session, request)
            case requests.Arrival():
                await deeds.arrive(session, request)
            case requests.Resume(token, after):
                await session.rejoin(token, after)
            case requests.Watch(code, after):
                await session.watch(code, after)
            case requests.Away():
                session.step_away()
            case requests.Name(name):
                session.call_me(name)
                if session.queued_for:
                    await session.play(session.queued_for.name)
                return {"name": session.name}
            case requests.Text(on):
                self._in_words = on
                if on and session.place:
                    latest = session.place.latest
                    self.updated(Update(latest._delta, latest.table, []))
            case requests.Club(code):
                await session.enter_club(code)
                return session.club and messages.Club(*session.club)
            case requests.Ping():
                return None
            case _:
                return await questions.answer(session.client, request, self._in_words)
        return UNSET

    # The session's listener

    def queued(self, game: AnyGame, namesake: bool) -> None:
        self.send(messages.Queued(game.name, namesake))

    def entered(self, place: Feed) -> None:
        self._table = None
        token = place.token if isinstance(place, Seat) else None
        self.send(messages.Entered(place.code, place.latest.table.game, token))

    def updated(self, update: Update) -> None:
        is_news = update.table is not self._table and update.table != self._table
        self._table = update.table
        self.send(present(update, is_news, self._in_words))

    def exited(self, why: GamenightError | None) -> None:
        self.send(messages.exited(why))

    def heard(self, name: str | None, text: str) -> None:
        self.send(messages.Chat(name, text))


def _id_in(message: bytes) -> int | str | None:
    try:
        id: int | str = decode(_ID, message).id  # type: ignore[attr-defined]
    except GamenightError:
        return None
    return id
