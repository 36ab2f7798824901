"""Decides whose key gets onto the bus, and whether it is a service's. No I/O."""

import hmac
import itertools
from dataclasses import dataclass

from gamenight.access.control import AccessControl, rate_limit_key
from gamenight.bus.address import LOOPBACK
from gamenight.bus.keys import Keys, password_key, public_key


@dataclass(frozen=True, slots=True)
class PeerConnection:
    """One connection to the broker, with what its handshake proved."""

    routing_id: bytes  # empty on the socket for subscriptions
    number: int  # a routing id can be chosen by the peer; this cannot
    is_service: bool
    source: str = ""  # the network address that its limits are counted by

    @classmethod
    def parse(cls, routing_id: bytes, user_id: object) -> "PeerConnection":
        number, is_service, source = str(user_id).split(" ")
        return cls(routing_id, int(number), is_service == "1", source)


class Authenticator:
    """Checks the CURVE key of each new connection."""

    def __init__(self, keys: Keys, access: AccessControl) -> None:
        self._access = access
        self._numbers = itertools.count(1)
        self._service_key = public_key(keys.service)
        self._local_key = public_key(keys.local)
        secret = access.password and password_key(access.password, public_key(keys.broker))
        self._password_key = public_key(secret) if secret else None

    def authenticate(self, host: str, key: bytes) -> bytes:
        """Return a user id for `PeerConnection.parse`, or raise `Forbidden` or `LimitExceeded`."""
        source, is_service = rate_limit_key(host), hmac.compare_digest(key, self._service_key)
        if self._password_key and not is_service and not hmac.compare_digest(key, self._local_key):
            self._access.check_proof(source, key, self._password_key)
        return self._user_id(is_service, source)

    def admit_local_service(self) -> bytes:
        """Return a user id for a connection to the socket folder, which only services can enter."""
        return self._user_id(True, LOOPBACK)

    def _user_id(self, is_service: bool, source: str) -> bytes:
        return f"{next(self._numbers)} {is_service:d} {source}".encode()
