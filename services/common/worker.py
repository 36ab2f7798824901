"""The loop of an engine and of the lobby: gather messages, handle them, and send the replies."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing

from msgspec import Struct, structs

from gamenight.access.caller import Caller, caller_at
from gamenight.access.checks import ServiceChecker
from gamenight.access.control import AccessControl
from gamenight.bus.keys import Keys
from gamenight.bus.link import Link
from gamenight.bus.transport import Transport
from gamenight.core import metrics
from gamenight.core.heartbeat import BEAT_S, until_next_beat
from gamenight.errors import SignedOut
from gamenight.protocol import OPERATIONS, addresses, codec
from gamenight.protocol.base import Error, Message
from gamenight.protocol.broker import Welcome
from gamenight.protocol.lobby import CheckOutbox
from gamenight.protocol.players import PlayersChanged
from gamenight.rules.fingerprint import fingerprint
from gamenight.rules.registry import installed

from ..store import Store, health

MAX_INBOX = 100_000


class Envelope(Struct, frozen=True):
    """A message as it was received."""

    sender: str  # its address on the bus
    caller: Caller
    ref: int
    message: Message
    table: str = ""  # the code of the table that it was addressed to, or an entity's address


class Uptime:
    """A clock that stands still while the process is frozen, or cut off from the broker."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._read_at = time.monotonic()

    def __call__(self) -> float:
        return self._seconds

    def advance(self, running: bool) -> None:
        before, self._read_at = self._read_at, time.monotonic()
        if running:
            self._seconds += min(self._read_at - before, 1.5 * BEAT_S)


class Worker(ABC):
    """A service that handles its messages in batches."""

    def __init__(
        self,
        store: Store,
        keys: Keys,
        defaults: Mapping[str, Mapping[str, str]],
        clock: Callable[[], float],
        wall: Callable[[], float] = time.time,
        access: AccessControl | None = None,
    ) -> None:
        """`defaults` are the operator's options for new tables, by game."""
        for game in installed().values():
            fingerprint(game)  # now, while the files are those that were loaded
        self._store = store
        self._keys = keys
        self._defaults = defaults
        self._clock = clock
        self._wall = wall
        self._checker = ServiceChecker(access or AccessControl(), self._is_in_use)
        self.inbox: deque[Envelope] = deque()
        self.must_reset_session = False  # so that peers repeat themselves
        self._woken = asyncio.Event()

    @abstractmethod
    async def work(self) -> list[codec.Item]:
        """Handle one batch, and return the messages to send."""

    @abstractmethod
    def next_due(self) -> float:
        """When, by the worker's clock, there is work even if no message comes."""

    @abstractmethod
    def _is_in_use(self, key: object) -> bool:
        """Whether a table's code, or a ticket's token, still counts against its address."""

    def close(self) -> None:
        """Stop whatever it runs in the background."""

    def forget_requests(self) -> None:
        """Drop the requests that have not been handled, after messages may have been lost.

        Each is sent again, perhaps to another worker. If that one refuses it, this copy must not
        be carried out later.
        """
        self.inbox = deque(envelope for envelope in self.inbox if not envelope.ref)

    def _identify(self, envelope: Envelope) -> Envelope:
        """Confirm the key that a request carries, and add its player to the caller.

        Raises `SignedOut` if it is wrong, or if the operation needs one and there is none.
        """
        if key := getattr(envelope.message, "device", ""):
            caller = self._store.players.identify(self._keys, envelope.caller, key)
            return structs.replace(envelope, caller=caller)
        operation = OPERATIONS.get(type(envelope.message))
        if operation and operation.needs_player:
            raise SignedOut("That is for a player, and this device is not one yet.")
        return envelope

    def _send_news(self, link: Link) -> None:
        """Announce what the last batch wrote. If it was not committed, no harm is done."""
        outbox, changed = self._store.outbox, self._store.tables.player_seats.changed
        if outbox.has_news:
            outbox.has_news = False
            link.send(addresses.LOBBY, CheckOutbox())
        if changed:
            link.send(addresses.PUBLISH + addresses.PLAYERS, PlayersChanged(list(changed)))
            changed.clear()

    def wake(self) -> None:
        self._woken.set()

    async def serve(self, role: str, transport: Transport, clock: Uptime) -> None:
        def receive(sender: str, ref: int, message: Message) -> None:
            peer, _, address = sender.partition(" ")
            table = address.removeprefix(addresses.TABLE)
            if ref and len(self.inbox) >= MAX_INBOX:
                link.send(peer, Error("retry", "The server is busy."), ref)
            else:
                self.inbox.append(Envelope(peer, caller_at(peer), ref, message, table))
                self.wake()

        def welcome(news: Welcome) -> None:
            self.forget_requests()
            receive(addresses.BROKER, 0, news)

        metrics.gauges["backlog"] = lambda: len(self.inbox)
        metrics.gauges["store_failing"] = lambda: health.is_failing(self._store.database)
        loop = asyncio.get_running_loop()
        link = Link(transport, receive, welcome, role)
        with closing(link):
            while True:
                self._woken.clear()
                link.check_silence()
                if not link.welcome:
                    self.forget_requests()
                clock.advance(running=link.is_up)
                link.send_items(await self.work())
                self._send_news(link)
                link.flush()
                await health.retry_writing(self._store.database)
                if self.must_reset_session:
                    self.must_reset_session = False
                    await asyncio.sleep(BEAT_S)  # whatever failed may fail again
                    link.reset_session()
                wait_s = 0 if self.inbox else min(self.next_due() - clock(), until_next_beat())
                timer = loop.call_later(max(wait_s, 0.001) if link.is_up else BEAT_S, self.wake)
                await self._woken.wait()
                timer.cancel()
