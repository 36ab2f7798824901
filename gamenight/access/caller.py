"""Who is making a request."""

from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

from gamenight.core.model import Profile
from gamenight.protocol import addresses


class Role(Enum):
    CLIENT = auto()  # a person or a bot, at a gateway or on the bus
    SERVICE = auto()  # has the services' key: the server's processes, and the operator's commands


class Caller(Struct, frozen=True):
    """The party on whose behalf a request is made."""

    role: Role
    address: str = ""  # the network address that a client's limits are counted by
    name: str = ""  # empty until they have given one
    club: str = ""  # the code of the club that they act in
    key: str = ""  # their device's secret, if they are a player
    # Once the store has confirmed that key:
    player: Profile | None = None
    ids: tuple[str, ...] = ()  # the player's id, and then those of players merged into them
    device: str = ""  # the device's id, which is no secret

    def __repr__(self) -> str:
        """Without the secrets, since it may be logged."""
        return f"Caller({self.role.name}, {self.address!r}, {self.name!r})"

    @property
    def is_service(self) -> bool:
        return self.role is Role.SERVICE


SERVER = Caller(Role.SERVICE)


@lru_cache(maxsize=4096)
def caller_at(bus_address: str) -> Caller:
    """The caller behind an address on the bus. The broker assigns these, so they can be trusted."""
    if bus_address.startswith(addresses.SERVICE):
        return SERVER
    return Caller(Role.CLIENT, bus_address.partition(addresses.SOURCE)[2])
