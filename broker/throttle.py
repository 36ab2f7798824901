"""How much a bus client may send. No I/O."""

from gamenight.access.control import AccessControl
from gamenight.access.ratelimit import Rate, TokenBuckets

from .auth import PeerConnection

ITEMS = Rate(10_000, 5000)  # of one connection
ITEMS_OF_ADDRESS = Rate(40_000, 20_000)
REFUSALS = Rate(20_000, 5000)  # past these, a connection's frames are not even read
BYTES_PER_ITEM = 1024  # what is large counts as several


class Throttle:
    """Limits the rate of items from each connection, and from each network address."""

    def __init__(self, access: AccessControl) -> None:
        self._clock = access.clock
        self._items = TokenBuckets(ITEMS)
        self._items_of_address = TokenBuckets(ITEMS_OF_ADDRESS)
        self._refusals = TokenBuckets(REFUSALS)

    def is_flooding(self, sender: PeerConnection) -> bool:
        return self._refusals.wait_s(sender.number, self._clock()) > 0

    def allows(self, sender: PeerConnection, items: int, size: int) -> bool:
        now, cost = self._clock(), items + size / BYTES_PER_ITEM
        is_within_own = self._items.take(sender.number, now, cost)
        if is_within_own and self._items_of_address.take(sender.source, now, cost):
            return True
        self._refusals.charge(sender.number, now, cost)
        return False
