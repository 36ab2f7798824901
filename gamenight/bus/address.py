"""Bus addresses, and their form as a URL."""

import socket
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from gamenight.errors import Invalid

DEFAULT_PORT = 10671
LOOPBACK = "127.0.0.1"
ANYWHERE = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class BusAddress:
    """Where a broker listens, and the public key that identifies it."""

    host: str
    port: int  # for requests; events are on the next
    key: bytes  # the broker's public one

    @classmethod
    def parse(cls, url: str) -> "BusAddress":
        with suppress(ValueError):
            parts = urlsplit(url.strip())
            key = bytes.fromhex(parts.path.strip("/"))
            if parts.scheme == "gamenight" and parts.hostname and parts.port and len(key) == 32:
                return cls(parts.hostname, parts.port, key)
        raise Invalid("A bus URL is gamenight://HOST:PORT/KEY, as `gamenight serve` prints it.")

    @property
    def url(self) -> str:
        return f"gamenight://{self._at(self.port)}/{self.key.hex()}"

    @property
    def requests(self) -> str:
        return f"tcp://{self._at(self.port)}"

    @property
    def events(self) -> str:
        return f"tcp://{self._at(self.port + 1)}"

    def from_here(self) -> "BusAddress":
        """How this machine reaches a broker that listens at this address."""
        return replace(self, host=LOOPBACK) if self.host in ANYWHERE else self

    def from_elsewhere(self) -> "BusAddress":
        return replace(self, host=host_for_others(self.host))

    def _at(self, port: int) -> str:
        return f"[{self.host}]:{port}" if ":" in self.host else f"{self.host}:{port}"


def host_for_others(host: str) -> str:
    """The host that other machines can reach. For 0.0.0.0 or ::, that of the default route."""
    if host not in ANYWHERE:
        return host
    # Addresses kept for documentation. To connect a UDP socket sends nothing.
    targets = {socket.AF_INET: "192.0.2.1"}
    if host == "::":
        targets = targets if socket.has_dualstack_ipv6() else {}
        targets[socket.AF_INET6] = "2001:db8::1"
    for family, target in targets.items():
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((target, 9))
            return str(probe.getsockname()[0])
    return socket.gethostname()
