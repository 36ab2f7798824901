"""What the notifier needs of a channel, and what can come of a delivery."""

from typing import NamedTuple, Protocol

from gamenight.protocol.notifications import Delivery

from ..store.subscriptions import Subscription


class Outcome(NamedTuple):
    """What came of an attempt. With no `failure`, the delivery is sent or is no longer wanted."""

    failure: str = ""  # for the log, so it has no URL
    retry_in_s: float | None = None  # at least; None if another attempt would fail too
    gone: Subscription | None = None  # one that its push service no longer knows
    is_sent: bool = False


SENT = Outcome(is_sent=True)
UNWANTED = Outcome()


class Sender(Protocol):
    async def send(self, delivery: Delivery, now: float) -> Outcome:
        """Make one attempt. Raises only `StoreError`."""

    async def close(self) -> None: ...
