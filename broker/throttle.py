"""How much a bus client may send. No I/O."""

from gamenight.access.control import Door
from gamenight.access.ratelimit import Meter, Rate

from .auth import Connection, Stamp

ITEMS = Rate(10_000, 5000)  # of one connection
ITEMS_OF_ADDRESS = Rate(40_000, 20_000)
REFUSALS = Rate(20_000, 5000)  # past these, a connection's frames are not even read
BYTES_PER_ITEM = 1024  # what is large counts as several


class Throttle:
    def __init__(self, door: Door) -> None:
        self._clock = door.clock
        self._items = Meter(ITEMS)
        self._items_of_address = Meter(ITEMS_OF_ADDRESS)
        self._refusals = Meter(REFUSALS)

    def is_flooding(self, sender: Connection) -> bool:
        return self._refusals.wait_s(sender.number, self._clock()) > 0

    def allows(self, sender: Connection | Stamp, items: int, size: int) -> bool:
        now, cost = self._clock(), items + size / BYTES_PER_ITEM
        if self._items.take(sender.number, now, cost) and self._items_of_address.take(
            sender.source, now, cost
        ):
            return True
        self._refusals.charge(sender.number, now, cost)
        return False
