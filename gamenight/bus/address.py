"""Bus addresses, and their form as a URL."""

import socket
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from gamenight.errors import Invalid

DEFAULT_PORT = 10671
LOOPBACK = "127.0.0.1"
ANYWHERE = ("0.0.0.0", "::", "")

Endpoint = tuple[str, int]


@dataclass(frozen=True)
class BusAddress:
    """Where a server's broker listens, or its brokers, and the public key that identifies them."""

    host: str
    port: int  # for requests; events are on the next
    key: bytes  # the broker's public one
    partners: tuple[Endpoint, ...] = ()  # the other brokers; whichever is active listens
    socket_folder: str = ""  # where it also listens, for the processes of its own `serve`

    @classmethod
    def parse(cls, url: str) -> "BusAddress":
        scheme, _, rest = url.strip().partition("://")
        places, _, path = rest.partition("/")
        with suppress(ValueError):
            key = bytes.fromhex(urlsplit(path).path.strip("/"))
            first, *partners = map(parse_endpoint, places.split(","))
            if scheme.lower() == "gamenight" and len(key) == 32:
                return cls(*first, key, tuple(partners))
        raise Invalid("A bus URL is gamenight://HOST:PORT/KEY, as `gamenight serve` prints it.")

    @property
    def brokers(self) -> list["BusAddress"]:
        """The address of each broker alone."""
        return [BusAddress(*each, self.key) for each in ((self.host, self.port), *self.partners)]

    @property
    def places(self) -> str:
        return ",".join(each._at(each.port) for each in self.brokers)  # noqa: SLF001

    @property
    def url(self) -> str:
        return f"gamenight://{self.places}/{self.key.hex()}"

    @property
    def requests(self) -> str:
        return f"tcp://{self._at(self.port)}"

    @property
    def events(self) -> str:
        return f"tcp://{self._at(self.port + 1)}"

    def ipc(self, name: str) -> str:
        """The endpoint of a Unix socket in the socket folder, or "" if there is no such folder."""
        return self.socket_folder and f"ipc://{self.socket_folder}/{name}"

    def from_here(self) -> "BusAddress":
        """How this machine reaches a broker that listens at this address."""
        return replace(self, host=LOOPBACK) if self.host in ANYWHERE else self

    def from_elsewhere(self) -> "BusAddress":
        return replace(self, host=host_for_others(self.host))

    def _at(self, port: int) -> str:
        return f"[{self.host}]:{port}" if ":" in self.host else f"{self.host}:{port}"


def parse_endpoint(text: str, default_port: int | None = None) -> Endpoint:
    """Read HOST:PORT, with an IPv6 address in brackets. Raises `ValueError`."""
    parts = urlsplit(f"//{text}")
    port = default_port if parts.port is None else parts.port
    if not (parts.hostname and port and parts.netloc == text):
        raise ValueError(text)
    return parts.hostname, port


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
