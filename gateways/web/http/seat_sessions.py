"""HTTP has no connection to hold a seat, so the gateway holds it between requests."""

import asyncio
import hmac
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import msgspec

from gamenight.access.checks import on_behalf_of, vet_held
from gamenight.client import Client, Feed, Seat, Update
from gamenight.core.codes import derive_token, new_token, read_token
from gamenight.errors import GamenightError, Invalid, LimitExceeded, NotFound
from gamenight.protocol.table import Join, TableUpdate, Watch
from gamenight.rules.game import AnyGame

from ...common.session import Session
from .. import deeds, requests

SEAT_IDLE_S = 300.0
QUEUE_IDLE_S = 60.0  # shorter, or people would be paired with those who have gone
MAX_HELD = 10_000
MIN_KEY_CHARS = 16


class HttpSeatSession:
    """A session that is asked how it stands, rather than telling."""

    def __init__(self, client: Client) -> None:
        # Going back to the queue unasked would change the token.
        self.session = Session(client, self, requeues=False)
        self.why_out: GamenightError | None = None
        self.arriving = asyncio.Lock()
        self.users = 0
        self.used_at = time.monotonic()
        self._changed = asyncio.Event()

    @property
    def is_out(self) -> bool:
        return not (self.session.feed or self.session.queued_for)

    async def until(self, condition: Callable[[], bool], within_s: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(within_s):
                while not (condition() or self.is_out):
                    await self._changed.wait()
        return condition()

    async def since(self, feed: Feed, after: int | None) -> Update:
        """The engine has every event, so none are kept here."""
        if after is None or after == feed.latest.seq:
            return Update(feed.latest._delta, feed.latest.table, [])
        again = (
            Join(feed._join.id, feed.token, after=after) if isinstance(feed, Seat) else Watch(after)
        )
        delta = await feed._bus.request(feed._address, again, TableUpdate)
        # Go by the engine: its earlier answers may have taken the asker ahead of `feed`.
        if after > delta.seq:  # it was of the game before a rematch
            return await self.since(feed, 0)
        return Update(delta, delta.table or feed.latest.table, delta.events)

    def wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    # The session's listener

    def on_queued(self, game: AnyGame, namesake: bool) -> None:
        pass

    def on_table_entered(self, feed: Feed) -> None:
        self.why_out = None

    def on_update(self, update: Update) -> None:
        self.wake()

    def on_table_exited(self, why: GamenightError | None) -> None:
        self.why_out = why
        self.wake()

    def on_lobby_chat(self, name: str | None, text: str) -> None:
        pass


class NoSeat(Exception):
    pass


class HeldSeats:
    def __init__(self, client: Client, secret: bytes) -> None:
        self._client = client
        self._secret = secret
        self._held: dict[str, HttpSeatSession] = {}
        self.is_stopping = False

    @asynccontextmanager
    async def of(self, token: str) -> AsyncIterator[tuple[str, HttpSeatSession]]:
        token = read_token(token) or token
        async with self._using(token, self._client) as follower:
            async with follower.arriving:
                await self._retake(follower, token)
                if follower.is_out:
                    raise NoSeat
            vet_held(token)
            yield token, follower

    @asynccontextmanager
    async def new(
        self, request: requests.Arrival, key: str | None, club: str = ""
    ) -> AsyncIterator[tuple[str, HttpSeatSession]]:
        client = self._client.in_club(club)
        token, id = self._derive(request, key, client._club) if key else (new_token(), None)
        async with self._using(token, client) as follower:
            async with follower.arriving:
                if key:
                    with on_behalf_of(None):  # for a new key, finding nothing is no wrong guess
                        await self._retake(follower, token)
                if follower.is_out:
                    await deeds.arrive(follower.session, request, token, id)
                elif isinstance(request, requests.Create) and _is_waiting(follower):
                    await follower.session.seat_bots(request.bots)
            yield token, follower

    def end_waits(self) -> None:
        self.is_stopping = True
        for follower in self._held.values():
            follower.wake()

    def release_idle(self, now: float) -> None:
        for token, follower in list(self._held.items()):
            idle_s = QUEUE_IDLE_S if follower.session.queued_for else SEAT_IDLE_S
            if not follower.users and (follower.is_out or now > follower.used_at + idle_s):
                self._held.pop(token).session.close()

    def _derive(self, request: requests.Arrival, key: str, club: str) -> tuple[str, str]:
        """The same at every gateway and after every restart, with nothing stored."""
        if len(key) < MIN_KEY_CHARS:
            raise Invalid(
                "This Idempotency-Key gives the seat to whoever repeats it, "
                f"so it takes {MIN_KEY_CHARS} random characters or more."
            )
        asked = msgspec.json.encode([key, request, club], order="sorted")
        digest = hmac.digest(self._secret, b"web arrival " + asked, "sha256")
        return derive_token(digest[:16]), digest[16:].hex()

    async def _retake(self, follower: HttpSeatSession, token: str) -> None:
        if follower.is_out:
            with suppress(NotFound):
                await follower.session.rejoin(token)

    @asynccontextmanager
    async def _using(self, token: str, client: Client) -> AsyncIterator[HttpSeatSession]:
        if token not in self._held:
            if len(self._held) >= MAX_HELD:
                raise LimitExceeded("The gateway holds all the seats that it can.")
            self._held[token] = HttpSeatSession(client)
        follower = self._held[token]
        follower.users += 1
        try:
            yield follower
        finally:
            follower.users -= 1
            follower.used_at = time.monotonic()
            if follower.is_out:
                follower.wake()
                if not follower.users:
                    self._held.pop(token).session.close()


def _is_waiting(follower: HttpSeatSession) -> bool:
    feed = follower.session.feed
    return feed is not None and feed.latest.table.status == "waiting"
