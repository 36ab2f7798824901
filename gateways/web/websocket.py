"""Our websocket protocol. A connection's requests are carried out one at a time, in order."""

import asyncio
import logging
import struct

import msgspec
from aiohttp import web
from msgspec import UNSET

from gamenight.client import Feed, Seat, Update
from gamenight.errors import Broken, GamenightError
from gamenight.game import AnyGame
from gamenight.model import TableInfo

from ..session import Session
from . import deeds, questions, replies, requests
from .guards import MAX_MESSAGE_BYTES, decode
from .lines import messages
from .site import SITE, Site
from .updates import present

log = logging.getLogger(__name__)

PING_S = 25.0  # proxies cut a link that is idle for 60
MAX_UNSENT_BYTES = 2**20

_REQUEST: msgspec.json.Decoder[requests.AnyRequest] = msgspec.json.Decoder(requests.AnyRequest)
_ID = msgspec.json.Decoder(msgspec.defstruct("Id", [("id", int | str)]))
_encode = msgspec.json.Encoder().encode


async def serve(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(
        compress=False, autoping=False, heartbeat=PING_S, max_msg_size=MAX_MESSAGE_BYTES, timeout=2
    )
    await socket.prepare(request)
    assert request.transport
    site = request.app[SITE]
    visitor = Visitor(site, socket, request.transport)
    visitor.send(replies.Hello(replies.PROTOCOL, site.game, site.url(request)))
    try:
        # In a task of its own, which wakes without passing through aiohttp's and our middleware.
        await asyncio.create_task(visitor.listen())
    finally:
        visitor.session.close()
    return socket


class Visitor:
    def __init__(
        self, site: Site, socket: web.WebSocketResponse, transport: asyncio.Transport
    ) -> None:
        self.session = Session(site.client, self)
        self._socket = socket
        self._transport = transport
        self._table: TableInfo | None = None  # as last sent
        self._in_words = False

    def send(self, message: replies.Sent) -> None:
        """Straight to the transport: aiohttp's own sending would take a task and a queue."""
        if self._socket.closed or self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            self._transport.abort()  # it can resume
        else:
            self._transport.write(text_frame(_encode(message)))

    async def listen(self) -> None:
        async for data in messages(self._socket, lambda why: self._refuse(b"", why)):
            try:
                request = decode(_REQUEST, data)
                result = await self._carry_out(request)
            except GamenightError as error:
                self._refuse(data, error)
            except Exception:
                log.exception("a request failed")
                self._refuse(data, Broken("Something went wrong on the server."))
            else:
                if request.id is not None or result is not UNSET:
                    self.send(replies.Ok(request.id, result))

    def _refuse(self, data: str | bytes, error: GamenightError) -> None:
        try:
            id = decode(_ID, data).id  # type: ignore[attr-defined]
        except GamenightError:
            id = UNSET
        self.send(replies.Error(error.code, str(error), id))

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
                return session.club and replies.Club(*session.club)
            case requests.Ping():
                return None
            case _:
                return await questions.answer(session.client, request, self._in_words)
        return UNSET

    # The session's listener

    def queued(self, game: AnyGame, namesake: bool) -> None:
        self.send(replies.Queued(game.name, namesake))

    def entered(self, place: Feed) -> None:
        self._table = None
        token = place.token if isinstance(place, Seat) else None
        self.send(replies.Entered(place.code, place.latest.table.game, token))

    def updated(self, update: Update) -> None:
        is_news = update.table is not self._table and update.table != self._table
        self._table = update.table
        self.send(present(update, is_news, self._in_words))

    def exited(self, why: GamenightError | None) -> None:
        self.send(replies.exited(why))

    def heard(self, name: str | None, text: str) -> None:
        self.send(replies.Chat(name, text))


def text_frame(payload: bytes) -> bytes:
    """RFC 6455, section 5.2: final, of text, unmasked."""
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", 0x81, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", 0x81, 126, size) + payload
    return struct.pack("!BBQ", 0x81, 127, size) + payload
