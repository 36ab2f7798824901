"""The notifier's loop: start the deliveries that are due, and store what came of the others.

A row leaves the outbox only after its receiver has answered, so a crash repeats a notification at
worst. Each receiver has one attempt under way at a time, and waits for no other receiver.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from gamenight.core import metrics
from gamenight.errors import Invalid
from gamenight.protocol import addresses, codec
from gamenight.protocol.notifications import Delivery

from ..store import Store, StoreError
from ..store.outbox import Outgoing
from .sender import Outcome, Sender

log = logging.getLogger(__name__)

POLL_S = 0.5
MIN_PASS_S = 0.02  # so that outcomes share a transaction, and moves get the store in between
BATCH = 100
MAX_ATTEMPTS = 2000  # under way at once
MIN_RETRY_S = 2.0
MAX_RETRY_S = 900.0
LOG_AGAIN_S = 600.0  # before the same failure is logged again


class Attempt(NamedTuple):
    row: Outgoing
    delivery: Delivery
    task: asyncio.Task[Outcome]


class Notifier:
    def __init__(
        self, store: Store, senders: Mapping[str, Sender], wall: Callable[[], float] = time.time
    ) -> None:
        """`senders` has one for each channel."""
        self.attempts: dict[str, Attempt] = {}  # by receiver, until the outcome is stored
        self._store = store
        self._senders = senders
        self._wall = wall
        self._woken = asyncio.Event()
        self._logged_at: dict[str, float] = {}  # by failure
        metrics.counts.update(notifications_sent=0.0, notification_failures=0.0)

    async def run(self, is_active: Callable[[], bool]) -> None:
        """Deliver until cancelled. While another notifier is the active one, start nothing."""
        while True:
            self._woken.clear()
            try:
                await self.work(is_active())
            except StoreError as error:
                self._log_once(str(error))
            await asyncio.sleep(MIN_PASS_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_S):
                    await self._woken.wait()

    async def work(self, may_start: bool = True) -> None:
        """Make one pass, which waits for no receiver. Raises `StoreError`."""
        if done := [attempt for attempt in self.attempts.values() if attempt.task.done()]:
            async with self._store.database.transaction():
                for attempt in done:
                    self._settle(attempt)
            for attempt in done:
                del self.attempts[attempt.delivery.receiver]
        if may_start and (later := self._start_due()):
            async with self._store.database.transaction():
                for row, due_at in later:
                    self._postpone(row, due_at)

    async def aclose(self) -> None:
        for attempt in self.attempts.values():
            attempt.task.cancel()
        for sender in self._senders.values():
            await sender.close()

    def _start_due(self) -> list[tuple[Outgoing, float | None]]:
        """Start a batch. Returns the rows to take out of the way: until a time, or for good."""
        now, later = self._wall(), list[tuple[Outgoing, float | None]]()
        running = {attempt.row.key for attempt in self.attempts.values()}
        room = min(BATCH, MAX_ATTEMPTS - len(running))
        due = self._store.outbox.due(addresses.NOTIFIER, now, len(running) + room)
        rows = [row for row in due if row.key not in running][:room]
        for row in rows:
            delivery = _read(row)
            if delivery is None or delivery.expires_at <= now:
                later.append((row, None))
            elif delivery.receiver not in self.attempts:
                task = asyncio.create_task(self._attempt(delivery, now))
                task.add_done_callback(lambda _: self._woken.set())
                self.attempts[delivery.receiver] = Attempt(row, delivery, task)
            elif len(rows) == BATCH:  # a slow receiver's rows would hide those behind them
                later.append((row, now + MIN_RETRY_S))
        if len(rows) == BATCH:
            self._woken.set()
        return later

    async def _attempt(self, delivery: Delivery, now: float) -> Outcome:
        try:
            outcome = await self._senders[delivery.channel].send(delivery, now)
        except StoreError as error:
            outcome = Outcome(str(error), 0)
        except Exception:
            log.exception("a notification could not be sent")
            outcome = Outcome(retry_in_s=MAX_RETRY_S)
        metrics.counts["notifications_sent"] += outcome.is_sent
        if outcome.failure:
            metrics.counts["notification_failures"] += 1
            self._log_once(outcome.failure)
        return outcome

    def _settle(self, attempt: Attempt) -> None:
        outcome, now, due_at = attempt.task.result(), self._wall(), None
        if outcome.gone:
            self._store.subscriptions.remove_if_current(outcome.gone)
        if outcome.retry_in_s is not None:
            # It waits for as long as it has waited already, so the pauses double.
            pause_s = min(max(now - attempt.delivery.since, MIN_RETRY_S), MAX_RETRY_S)
            due_at = now + max(pause_s, outcome.retry_in_s)
        self._postpone(attempt.row, due_at)

    def _postpone(self, row: Outgoing, due_at: float | None) -> None:
        if due_at is None:
            self._store.outbox.delivered(row)
        else:
            self._store.outbox.postpone(row, due_at)

    def _log_once(self, failure: str) -> None:
        now = self._wall()
        self._logged_at = {f: at for f, at in self._logged_at.items() if now < at + LOG_AGAIN_S}
        if failure not in self._logged_at:
            self._logged_at[failure] = now
            log.warning("%s", failure)


def _read(row: Outgoing) -> Delivery | None:
    with suppress(Invalid):
        if isinstance(delivery := codec.decode(row.body), Delivery):
            return delivery
    log.error("a notification in the outbox cannot be read, and is dropped")
    return None
