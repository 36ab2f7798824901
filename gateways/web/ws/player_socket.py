"""Our protocol at `/ws`. A connection's requests are carried out one at a time, in order."""

import logging
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from aiohttp import web
from msgspec import UNSET

from gamenight.client.requester import Requester
from gamenight.client.subscription import SeatSubscription, Subscription
from gamenight.client.update import RawUpdate
from gamenight.errors import GamenightError, InternalError, LimitExceeded, SignedOut
from gamenight.protocol.commands import Move
from gamenight.protocol.room import ChatLine, RoomInfo
from gamenight.rules.game import AnyGame

from ...common.gateway import Gateway
from ...common.session import SessionListener
from .. import messages
from ..codec import MAX_MESSAGE_BYTES, decode
from ..context import CONTEXT, REQUESTER
from ..endpoint import Request, WebSession
from ..middleware.player import HEADER as PLAYER
from ..operations import ENDPOINTS, AnyRequest
from ..requests import Act
from ..updates import UpdateFormatter
from .connection import WebSocket
from .handshake import upgrade
from .request_id import find_id

if TYPE_CHECKING:
    from gamenight.bus.requests import PendingRequest

log = logging.getLogger(__name__)

URGENT_S = 600  # play is timed when a clock has less than this to run

_REQUEST: msgspec.json.Decoder[Request] = msgspec.json.Decoder(AnyRequest)


async def serve(request: web.Request) -> web.StreamResponse:
    context = request.app[CONTEXT]
    requester = request[REQUESTER]
    if key := requester.caller.key:
        try:
            requester = await requester.signed_in(key)
        except SignedOut:
            if PLAYER in request.headers:
                raise
            requester = requester.anonymous()  # a page cannot read why a handshake failed
    upgrade(request, lambda: PlayerSocket(context.gateway, requester, context.url(request)))


class PlayerSocket(WebSocket, SessionListener):
    """A websocket with a session."""

    max_message_bytes = MAX_MESSAGE_BYTES

    def __init__(self, gateway: Gateway, requester: Requester, url: str) -> None:
        super().__init__(gateway, requester)
        self.session = WebSession(requester.anonymous().named(""), self)
        self.session.url, self.session.push, self.session.polls = url, self.send, False
        self._signed_in = requester if requester.caller.player else None
        self._updates = UpdateFormatter()
        self._move: PendingRequest | None = None  # that the engine has yet to answer
        self._hello = messages.Hello(messages.PROTOCOL, gateway.game, url)

    def on_open(self) -> None:
        self.send(self._hello)
        if self._signed_in:
            self.session.become(self._signed_in)

    def on_message(self, message: bytes) -> None:
        try:
            request, session = decode(_REQUEST, message), self.session
            if isinstance(request, Act) and (seat := session.seat):
                # Most messages are moves, and a task for each would cost more than the move.
                move, on_done = Move(request.action, request.seen), partial(self._on_moved, request)
                self._move = seat.send(session.requester.caller, move, request.bus_id, on_done)
                self.pause_dispatch()
            else:
                self.run_task(self._answer(request))
        except Exception as error:
            self._send_error(error, find_id(message))

    def on_beat(self) -> None:
        self.send(messages.Beat())

    def is_urgent(self) -> bool:
        if (seat := self.session.seat) is None or seat.latest.table.paused:
            return False
        update = seat.latest
        times = [update.time_left_s, *(update.timers.turn_s if update.timers else ())]
        return any(seconds is not None and seconds < URGENT_S for seconds in times)

    def on_rate_limited(self, why: LimitExceeded) -> None:
        self._send_error(why, None)

    def on_close(self) -> None:
        if self._move:
            self.session.requester.connection.requests.cancel(self._move)
            self._move = None
        if self.silent_s is not None and (seat := self.session.seat):
            seat.remove_listener()
            seat.close(min(self.silent_s, URGENT_S))
        self.session.close()
        del self.session  # it refers back here, so all would wait for the garbage collector

    def _on_moved(self, request: Act, error: GamenightError | None) -> None:
        self._move = None
        if error:
            self._send_error(error, request.id)
        elif request.id is not None:
            self.send(messages.Ok(request.id))
        self.resume_dispatch()

    async def _answer(self, request: Request) -> None:
        try:
            result = await request.run(self.session)
        except Exception as error:
            self._send_error(error, request.id)
        else:
            self.set_heartbeat(self.session.has_heartbeat)
            if ENDPOINTS[type(request)].reply:
                self.send(messages.Ok(request.id, result))
            elif request.id is not None:
                self.send(messages.Ok(request.id))

    def _send_error(self, error: Exception, id: messages.Id | None) -> None:
        if not isinstance(error, GamenightError):
            log.error("a request failed", exc_info=error)
            error = InternalError("Something went wrong on the server.")
        self.send(messages.Error(error.code, str(error), UNSET if id is None else id))

    # The session's listener

    def on_queued(self, game: AnyGame, namesake: bool) -> None:
        self.send(messages.Queued(game.name, namesake))

    def on_table_entered(self, feed: Subscription) -> None:
        self._updates = UpdateFormatter()
        token = feed.rejoin_code if isinstance(feed, SeatSubscription) else None
        self.send(messages.Entered(feed.code, feed.latest.table.game, token))

    def on_update(self, update: RawUpdate) -> None:
        self.send_encoded(self._updates.encoded(update, self.session.wording(update)))

    def on_table_exited(self, why: GamenightError | None) -> None:
        self.send(messages.exited(why))

    def on_lobby_chat(self, name: str | None, text: str) -> None:
        self.send(messages.Chat(name, text))

    def on_room(self, room: RoomInfo, is_new: bool) -> None:
        self.send(messages.RoomChanged(room))

    def on_room_chat(self, lines: list[ChatLine]) -> None:
        self.send(messages.RoomSaid(lines))

    def on_room_exited(self, why: GamenightError) -> None:
        self.send(messages.RoomExited(why.code, str(why)))

    def on_new_device(self, key: str) -> None:
        self.send(messages.NewKey(key))

    def on_me_changed(self) -> None:
        self.send(messages.MeChanged())

    def on_signed_out(self, why: SignedOut) -> None:
        self._send_error(why, None)
        self.stop("This device has been signed out.")
