"""Whose key gets onto the bus, and how much a client may send. No I/O."""

import hmac
import itertools
from dataclasses import dataclass
from typing import NamedTuple

from gamenight.bus.keys import Keys, password_key, public_key
from gamenight.door import Door, source
from gamenight.limits import Meter, Rate

ITEMS = Rate(10_000, 5000)  # of one connection
ITEMS_OF_ADDRESS = Rate(40_000, 20_000)
REFUSALS = Rate(20_000, 5000)  # past these, a connection's frames are not even read
BYTES_PER_ITEM = 1024  # what is large counts as several


@dataclass(frozen=True, slots=True)
class Connection:
    routing_id: bytes
    number: int  # a routing id can be chosen by the peer; this cannot
    is_service: bool
    source: str = ""


class Stamp(NamedTuple):
    """What the handshake has found out. ZeroMQ puts it on each of the connection's frames."""

    number: int
    is_service: bool
    source: str

    @classmethod
    def read(cls, text: str) -> "Stamp":
        number, is_service, address = text.split(" ")
        return cls(int(number), is_service == "1", address)

    def write(self) -> bytes:
        return f"{self.number} {self.is_service:d} {self.source}".encode()


class Gate:
    def __init__(self, keys: Keys, door: Door) -> None:
        self._door = door
        self._numbers = itertools.count(1)
        self._service = public_key(keys.service)
        self._local = public_key(keys.local)
        self._guest = door.password and public_key(
            password_key(door.password, public_key(keys.broker))
        )

    def admit(self, host: str, key: bytes) -> Stamp:
        is_service = hmac.compare_digest(key, self._service)
        if self._guest and not is_service and not hmac.compare_digest(key, self._local):
            self._door.check_proof(source(host), key, self._guest)
        return Stamp(next(self._numbers), is_service, source(host))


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
