"""Our websocket protocol. A connection's requests are carried out one at a time, in order."""

import logging
from functools import partial

import msgspec
from aiohttp import web
from msgspec import UNSET

from gamenight.bus.requests import Request
from gamenight.client import Feed, Seat, Update
from gamenight.core.model import TableInfo
from gamenight.errors import GamenightError, InternalError, LimitExceeded
from gamenight.protocol.commands import Move
from gamenight.rules.game import AnyGame

from ...common.session import Session
from .. import deeds, messages, questions, requests
from ..context import CONTEXT, WebContext
from ..guards import MAX_MESSAGE_BYTES, decode
from ..updates import present
from .connection import WebSocket
from .handshake import upgrade

log = logging.getLogger(__name__)

_REQUEST: msgspec.json.Decoder[requests.AnyRequest] = msgspec.json.Decoder(requests.AnyRequest)
_ID = msgspec.json.Decoder(msgspec.defstruct("Id", [("id", int | str)]))


async def serve(request: web.Request) -> web.StreamResponse:
    site = request.app[CONTEXT]
    upgrade(request, lambda: PlayerSocket(site, site.url(request)))


class PlayerSocket(WebSocket):
    max_message_bytes = MAX_MESSAGE_BYTES

    def __init__(self, site: WebContext, url: str) -> None:
        super().__init__(site.channels)
        self.session = Session(site.client, self)
        self._table: TableInfo | None = None  # as last sent
        self._in_words = False
        self._move: Request | None = None  # that the engine has yet to answer
        self._hello = messages.Hello(messages.PROTOCOL, site.game, url)

    def on_open(self) -> None:
        self.send(self._hello)

    def on_message(self, message: bytes) -> None:
        try:
            request = decode(_REQUEST, message)
            if isinstance(request, requests.Act) and (seat := self.session.seat):
                # Most messages are moves, and a task for each would cost more than the move.
                move, id = Move(request.action, request.seen), deeds.bus_id(request)
                self._move = seat._send(move, id, partial(self._moved, request))
                self.pause_dispatch()
            else:
                self.run_task(self._answer(request))
        except Exception as error:
            self._refuse(error, _id_in(message))

    def on_rate_limited(self, why: LimitExceeded) -> None:
        self._refuse(why, None)

    def on_close(self) -> None:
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
        self.resume_dispatch()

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
            error = InternalError("Something went wrong on the server.")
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
                session.detach()
            case requests.Name(name):
                session.set_name(name)
                if session.queued_for:
                    await session.play(session.queued_for.name)
                return {"name": session.name}
            case requests.Text(on):
                self._in_words = on
                if on and session.feed:
                    latest = session.feed.latest
                    self.on_update(Update(latest._delta, latest.table, []))
            case requests.Club(code):
                await session.enter_club(code)
                return session.club and messages.Club(*session.club)
            case requests.Ping():
                return None
            case _:
                return await questions.answer(session.client, request, self._in_words)
        return UNSET

    # The session's listener

    def on_queued(self, game: AnyGame, namesake: bool) -> None:
        self.send(messages.Queued(game.name, namesake))

    def on_table_entered(self, feed: Feed) -> None:
        self._table = None
        token = feed.token if isinstance(feed, Seat) else None
        self.send(messages.Entered(feed.code, feed.latest.table.game, token))

    def on_update(self, update: Update) -> None:
        is_news = update.table is not self._table and update.table != self._table
        self._table = update.table
        self.send(present(update, is_news, self._in_words))

    def on_table_exited(self, why: GamenightError | None) -> None:
        self.send(messages.exited(why))

    def on_lobby_chat(self, name: str | None, text: str) -> None:
        self.send(messages.Chat(name, text))


def _id_in(message: bytes) -> int | str | None:
    try:
        id: int | str = decode(_ID, message).id  # type: ignore[attr-defined]
    except GamenightError:
        return None
    return id
