"""An engine's pass: take in what has come, commit it in one transaction, and only then answer."""

import heapq
import logging
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import TypeVarTuple

from gamenight.access.control import Door
from gamenight.bus.keys import Keys
from gamenight.bus.rendezvous import owner_of
from gamenight.core import metrics
from gamenight.core.sanitize import clean_name
from gamenight.errors import Broken, GamenightError, Invalid, NotFound, TooMuch, Unavailable
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Done, Message
from gamenight.protocol.broker import Gone, Welcome
from gamenight.protocol.commands import End
from gamenight.protocol.table import Create, Order, Replay
from gamenight.rules.effects import Computation
from gamenight.rules.options import resolve_options, split_options
from gamenight.rules.registry import find_game

from ..common.vetting import Vetting, count_refusal
from ..common.worker import Letter, Worker
from ..store import Store, StoreError
from ..store.journal import Answer, Charter
from . import handlers, stats
from .compute_pool import Computer, Finished
from .live import LiveTable
from .replay import replay
from .repository import MOVING, Keeper, Kept

log = logging.getLogger(__name__)

Ts = TypeVarTuple("Ts")

POLL_S = 10.0  # between looks in the store for tables to wake
IDLE_S = 30.0  # before an unattended table leaves memory
PASS_S = 0.2  # of work, before a pass commits what it has
MAX_TABLES = 50_000

RESTING = "The table is resting."


class Engine(Worker):
    def __init__(
        self,
        store: Store,
        keys: Keys,
        defaults: Mapping[str, Mapping[str, str]],
        clock: Callable[[], float],
        wall: Callable[[], float] = time.time,
        door: Door | None = None,
    ) -> None:
        super().__init__()
        self.tables: dict[str, Kept] = {}
        self.computer = Computer(self.wake)
        self._store = store
        self._keys = keys
        self._vetting = Vetting(door or Door(), self._is_unfinished)
        self._defaults = defaults
        self._clock = clock
        self._wall = wall
        self._keeper = Keeper(store, clock, wall)
        self._welcome = Welcome(0, "", "")
        self._touched: dict[Kept, None] = {}
        self._timers: list[tuple[float, str]] = []  # a heap; `Kept.due_at` says which still count
        self._poll_at = 0.0
        self._adopting: deque[str] = deque()
        self._unloadable: set[str] = set()
        self._to_close: list[tuple[Letter, str]] = []
        metrics.counts.update(dict.fromkeys(stats.COUNTS, 0.0))
        metrics.gauges["tables_in_memory"] = lambda: len(self.tables)

    def next_due(self) -> float:
        if self._adopting:
            return 0.0
        return min(self._poll_at, self._timers[0][0]) if self._timers else self._poll_at

    async def work(self) -> list[codec.Item]:
        mail: list[codec.Item] = []
        stop_at = time.monotonic() + PASS_S
        while self.inbox and time.monotonic() < stop_at:
            self._take(self.inbox.popleft(), mail)
        for finished in self.computer.collect():
            self._deliver(finished)
        self._fire_timers()
        if self._clock() >= self._poll_at:
            self._poll(mail)
        while self._adopting and time.monotonic() < stop_at:
            self._adopt(self._adopting.popleft())
        await self._commit(mail)
        while self._to_close:
            mail.append(await self._close_unloadable(*self._to_close.pop()))
        return mail

    # Messages

    def _take(self, letter: Letter, mail: list[codec.Item]) -> None:
        sender, ref, message, code = letter.sender, letter.ref, letter.message, letter.table
        if sender == addresses.BROKER:
            self._hear_broker(message)
            return
        guess = None
        try:
            guess = self._vetting.check(letter)
            if code and isinstance(message, Replay):
                mail.append((sender, ref, codec.encode(replay(self._store, code, message.after))))
                return
            kept = self.tables.get(code) or self._open(code, sender, message)
            mail = kept.live.mail  # even a refusal waits to learn that this copy is the true one
            self._guarded(kept, handlers.serve, letter, self._keys)
            if guess:
                guess.hit()
        except GamenightError as error:
            count_refusal(guess, error)
            if isinstance(error, Broken) and code not in self.tables and (id := _ending(letter)):
                self._to_close.append((letter, id))
            else:
                mail.append((sender, ref, codec.encode_error(error)))

    async def _close_unloadable(self, letter: Letter, id: str) -> codec.Item:
        try:
            async with self._store.database.writing():
                self._keeper.close_unloadable(letter.table, id)
        except GamenightError as error:
            return letter.sender, letter.ref, codec.encode_error(error)
        return letter.sender, letter.ref, codec.encode(Done())

    def _is_unfinished(self, code: object) -> bool:
        kept = self.tables.get(str(code))
        return kept is not None and kept.live.table.status != "over"

    def _hear_broker(self, message: Message) -> None:
        if isinstance(message, Gone):
            self._forget_peer(message.address)
        elif isinstance(message, Welcome):
            before, self._welcome = self._welcome, message
            for code in [code for code in self.tables if not self._owns(code)]:
                del self.tables[code]
            if message.address != before.address:
                self._forget_peer(None)
            self._poll_at = 0.0

    def _forget_peer(self, address: str | None) -> None:
        for kept in self.tables.values():
            if kept.live.forget_peer(address):
                self._touched[kept] = None

    def _open(self, code: str, sender: str, message: Message) -> Kept:
        if not code:
            raise Invalid("That is not a request for a table.")
        try:
            kept = self._keeper.load(code)
        except NotFound:
            if not isinstance(message, Create):
                raise
            kept = self._keeper.found(self._charter(code, sender, message))
        self.tables[code] = kept
        return kept

    def _charter(self, code: str, sender: str, create: Create) -> Charter:
        if len(self.tables) >= MAX_TABLES:
            raise TooMuch("The server has all the tables that it can take.")
        if create.name or not sender.startswith(addresses.SERVICE):
            clean_name(create.name)
        game = find_game(create.game)
        options = resolve_options(game, {**self._defaults.get(game.name, {}), **create.options})
        scope = self._store.clubs.scope(self._keys, create.club)
        game.check_options(split_options(game, options)[0], self._store.shelves.of(game, scope))
        return Charter.new(code, game, options, [], listed=create.listed, queued=False, scope=scope)

    def _guarded(self, kept: Kept, step: Callable[[LiveTable, *Ts], None], *arguments: *Ts) -> None:
        """An exception in a game's rules stops that table only."""
        self._touched[kept] = None
        try:
            step(kept.live, *arguments)
        except GamenightError:
            raise
        except Exception:
            self._keeper.close_crashed(kept)
            raise Broken("The game's rules failed, and the table is closed.") from None

    # What nobody asked for

    def _deliver(self, finished: Finished) -> None:
        kept = self.tables.get(finished.code)
        if kept and finished.errand in kept.live.table.match.errands:
            self._unasked(kept, lambda live: live.record(Answer(finished.errand, finished.value())))

    def _fire_timers(self) -> None:
        now = self._clock()
        while self._timers and self._timers[0][0] <= now:
            due_at, code = heapq.heappop(self._timers)
            kept = self.tables.get(code)
            if kept and kept.due_at == due_at:
                kept.due_at = None
                self._unasked(kept, LiveTable.do_what_is_due)

    def _unasked(self, kept: Kept, step: Callable[[LiveTable], None]) -> None:
        try:
            self._guarded(kept, step)
        except GamenightError as error:
            # Words from the rules may name a card.
            said = error if isinstance(error, Broken | Unavailable) else type(error).__name__
            log.warning("table %s: %s", kept.live.code, said)

    def _poll(self, mail: list[codec.Item]) -> None:
        now = self._clock()
        self._poll_at = now + POLL_S
        for kept in list(self.tables.values()):
            soon = kept.wake_at is not None and kept.wake_at < self._wall() + 2 * POLL_S
            if not soon and kept.used_at + IDLE_S <= now and kept not in self._touched:
                mail += self._drop(kept, NotFound(RESTING))
        try:
            waking = self._store.tables.waking(self._wall() + POLL_S)
        except StoreError as error:
            log.error("%s", error)
            return
        self._adopting = deque(code for code in waking if code not in self.tables)

    def _adopt(self, code: str) -> None:
        if code not in self.tables and code not in self._unloadable and self._owns(code):
            try:
                self.tables[code] = kept = self._keeper.load(code)
                self._touched[kept] = None
            except GamenightError as error:
                log.error("table %s: %s", code, error)
                if not isinstance(error, StoreError):
                    self._unloadable.add(code)

    def _owns(self, code: str) -> bool:
        return owner_of(code, self._welcome.engines) == self._welcome.address

    # The commit

    async def _commit(self, mail: list[codec.Item]) -> None:
        touched, self._touched = self._touched, {}
        if not touched:
            return
        keeper, excuse = self._keeper, None
        with_news = {kept for kept in touched if kept.has_news}
        began_at = time.perf_counter()
        try:
            async with self._store.database.writing() if with_news else nullcontext():
                saved = {
                    kept
                    for kept in touched
                    if (keeper.save(kept) if kept in with_news else keeper.is_current(kept))
                }
        except StoreError as error:
            log.error("%s", error)
            saved, excuse = set(), error
            metrics.counts["commit_failures"] += 1
        if with_news and saved:
            metrics.counts["commits"] += 1
            metrics.counts["commit_seconds"] += time.perf_counter() - began_at
        for kept in touched:
            if kept in saved:
                mail += kept.live.committed()
                stats.note(kept.live)
                if kept in with_news and kept.is_done_with:
                    self._drop(kept, NotFound(RESTING))
                else:
                    self._schedule(kept)
            else:
                mail += self._drop(kept, excuse or Unavailable(MOVING))

    def _schedule(self, kept: Kept) -> None:
        live = kept.live
        kept.used_at = now = self._clock()
        if (due := live.next_due()) is not None:
            due_at = now + max(due - live.now(), 0.001)
            if kept.due_at is None or due_at < kept.due_at - 0.001:
                kept.due_at = due_at
                heapq.heappush(self._timers, (due_at, live.code))
        for number, errand in live.table.match.errands.items():
            if isinstance(errand, Computation):
                self.computer.start(live.code, number, errand)

    def _drop(self, kept: Kept, why: GamenightError) -> list[codec.Item]:
        if self.tables.get(kept.live.code) is kept:
            del self.tables[kept.live.code]
        return kept.live.abandon(why)


def _ending(letter: Letter) -> str | None:
    """The id of the operator's order to end a table, if that is what it is."""
    match letter.message:
        case Order(id, End()) if letter.sender.startswith(addresses.SERVICE):
            return id
    return None
