"""Whose key gets onto the bus, and how much a client may send. No I/O."""

import hmac
import itertools
from dataclasses import dataclass
from typing import NamedTuple

from gamenight.access.control import AccessControl, rate_limit_key
from gamenight.bus.keys import Keys, password_key, public_key


@dataclass(frozen=True, slots=True)
class PeerConnection:
    routing_id: bytes
    number: int  # a routing id can be chosen by the peer; this cannot
    is_service: bool
    source: str = ""


class PeerCredentials(NamedTuple):
    """What the handshake has found out. ZeroMQ puts it on each of the connection's frames."""

    number: int
    is_service: bool
    source: str

    @classmethod
    def read(cls, text: str) -> "PeerCredentials":
        number, is_service, address = text.split(" ")
        return cls(int(number), is_service == "1", address)

    def write(self) -> bytes:
        return f"{self.number} {self.is_service:d} {self.source}".encode()


class Authenticator:
    def __init__(self, keys: Keys, access: AccessControl) -> None:
        self._access = access
        self._numbers = itertools.count(1)
        self._service = public_key(keys.service)
        self._local = public_key(keys.local)
        self._guest = access.password and public_key(
            password_key(access.password, public_key(keys.broker))
        )

    def admit(self, host: str, key: bytes) -> PeerCredentials:
        is_service = hmac.compare_digest(key, self._service)
        if self._guest and not is_service and not hmac.compare_digest(key, self._local):
            self._access.check_proof(rate_limit_key(host), key, self._guest)
        return PeerCredentials(next(self._numbers), is_service, rate_limit_key(host))
