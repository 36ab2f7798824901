"""Sessions for HTTP clients, which have no connection: the gateway keeps them between requests."""

import asyncio
import hmac
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import msgspec

from gamenight.access.control import AccessControl
from gamenight.client.requester import Requester
from gamenight.client.subscription import Subscription
from gamenight.client.update import RawUpdate
from gamenight.core.codes import derive_token, is_code, new_token, read_token
from gamenight.errors import GamenightError, Invalid, LimitExceeded, NotFound, SignedOut

from ...common.session import SessionListener
from ..endpoint import WebSession
from ..requests import Arrival, Create

SEAT_IDLE_S = 300.0
QUEUE_IDLE_S = 60.0  # shorter, or people would be paired with those who have gone
LOOKING_S = 10.0  # after its last request, for which a client counts as looking at its table
MAX_SESSIONS = 10_000
MIN_KEY_CHARS = 16

# The fields that an Idempotency-Key's seat derives from. Stored seats depend on this list, so a
# field that is added to one of these requests must not be added here.
_DERIVED_FROM = {
    "queue": ("id", "name", "game"),
    "create": ("id", "name", "game", "options", "listed", "bots"),
    "join": ("id", "name", "code"),
}


class HttpSeatSession(SessionListener):
    """A session for an HTTP client, which polls for updates."""

    def __init__(self, requester: Requester) -> None:
        # Going back to the queue unasked would change the token.
        self.session = WebSession(requester, self, requeues=False)
        self.exit_error: GamenightError | None = None
        self.arriving = asyncio.Lock()
        self.requests = 0  # that are using it now
        self.used_at = time.monotonic()
        self._changed = asyncio.Event()

    @property
    def is_in_lobby(self) -> bool:
        return not (self.session.feed or self.session.queued_for)

    async def wait_until(self, condition: Callable[[], bool], timeout: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not (condition() or self.is_in_lobby):
                    await self._changed.wait()
        return condition()

    async def update_since(self, feed: Subscription, after: int | None) -> RawUpdate:
        """The latest update, with the events since an earlier one. The engine keeps those."""
        if after is None or after == feed.latest.seq:
            return msgspec.structs.replace(feed.latest, events=[])
        # The token or the code has been checked already.
        reply = await self.session.requester.unlimited().call(feed.request_since(after), feed.code)
        # Go by the engine: its earlier answers may have taken the client ahead of `feed`.
        if after > reply.seq:  # it was of the game before a rematch
            return await self.update_since(feed, 0)
        return RawUpdate.of(reply, feed.latest)

    def wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    def on_table_entered(self, feed: Subscription) -> None:
        self.exit_error = None

    def on_update(self, update: RawUpdate) -> None:
        self.wake()

    def on_table_exited(self, why: GamenightError | None) -> None:
        self.exit_error = why
        self.wake()

    def on_signed_out(self, why: SignedOut) -> None:
        self.on_table_exited(why)


class NoSeat(Exception):
    """A token has no seat, and no place in a queue."""


class SeatSessions:
    """The session of each token that has been used lately."""

    def __init__(self, access: AccessControl, secret: bytes) -> None:
        self._access = access
        self._secret = secret
        self._sessions: dict[str, HttpSeatSession] = {}
        self.is_stopping = False

    @asynccontextmanager
    async def of(
        self, requester: Requester, token: str
    ) -> AsyncIterator[tuple[str, HttpSeatSession]]:
        """Use a token's session for one request. Raises `NoSeat`.

        A player may give a table's code for `token`.
        """
        token, key = read_token(token) or token, requester.caller.key
        by_key = bool(key) and is_code(token)
        # No token is this long, so none can name a player's session.
        name = f"{key} {token}".ljust(201) if by_key else token
        async with self._using(requester, name) as held:
            async with held.arriving:
                if held.is_in_lobby:
                    if key:
                        await held.session.sign_in(key)
                    with suppress(NotFound):
                        await held.session.rejoin(token)
                seat = held.session.seat
                if held.is_in_lobby or (seat and not (by_key or seat.rejoin_code)):
                    raise NoSeat
            self._access.check_token(requester.caller.address, name)
            yield token, held

    @asynccontextmanager
    async def new(
        self, requester: Requester, request: Arrival, key: str | None
    ) -> AsyncIterator[tuple[str, HttpSeatSession]]:
        """Take a new seat, or with a repeated key the same one, and use its session."""
        token, id = self._derive(request, key, requester.caller.club) if key else (new_token(), "")
        async with self._using(requester, token) as held:
            async with held.arriving:
                if key and held.is_in_lobby:
                    with suppress(NotFound):  # for a new key, finding nothing is no wrong guess
                        await held.session.rejoin(token, is_guess=False)
                if held.is_in_lobby:
                    await request.run(held.session, token, id)
                elif isinstance(request, Create) and _is_waiting(held.session.feed):
                    await held.session.seat_bots(request.bots)
            yield token, held

    def end_waits(self) -> None:
        self.is_stopping = True
        for held in self._sessions.values():
            held.wake()

    def close_idle(self, now: float) -> None:
        for token, held in list(self._sessions.items()):
            idle_s = QUEUE_IDLE_S if held.session.queued_for else SEAT_IDLE_S
            if not held.requests and (held.is_in_lobby or now > held.used_at + idle_s):
                self._sessions.pop(token).session.close()
            elif not held.requests and now > held.used_at + LOOKING_S:
                held.session.set_hidden(True)

    def _derive(self, request: Arrival, key: str, club: str) -> tuple[str, str]:
        """A token and a request id that are the same at every gateway, with nothing stored."""
        if len(key) < MIN_KEY_CHARS:
            raise Invalid(
                "This Idempotency-Key gives the seat to whoever repeats it, "
                f"so it takes {MIN_KEY_CHARS} random characters or more."
            )
        tag = str(request.__struct_config__.tag)
        fields = {"type": tag} | {name: getattr(request, name) for name in _DERIVED_FROM[tag]}
        asked = msgspec.json.encode([key, fields, club], order="sorted")
        digest = hmac.digest(self._secret, b"web arrival " + asked, "sha256")
        return derive_token(digest[:16]), digest[16:].hex()

    @asynccontextmanager
    async def _using(self, requester: Requester, token: str) -> AsyncIterator[HttpSeatSession]:
        if token not in self._sessions:
            if len(self._sessions) >= MAX_SESSIONS:
                raise LimitExceeded("The gateway holds all the seats that it can.")
            self._sessions[token] = HttpSeatSession(requester)
        held = self._sessions[token]
        # Each request may come from another address, whose limits then apply.
        held.session.requester = held.session.requester.at(requester.caller.address)
        held.session.set_hidden(False)
        held.requests += 1
        try:
            yield held
        finally:
            held.requests -= 1
            held.used_at = time.monotonic()
            if held.is_in_lobby:
                held.wake()
                if not held.requests:
                    self._sessions.pop(token).session.close()


def _is_waiting(feed: Subscription | None) -> bool:
    return feed is not None and feed.latest.table.status == "waiting"
