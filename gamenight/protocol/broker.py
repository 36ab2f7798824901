"""The messages to and from the broker itself."""

from msgspec import Struct

from .addresses import BROKER
from .base import Message, Request, ShortText
from .operation import Operation, Who


class Hello(Message, tag="hello", frozen=True):
    """A peer's heartbeat. The first one registers it with the broker."""

    protocol: int
    session: int = 0  # a peer that may have lost messages raises it, and gets a new address
    role: ShortText = "client"
    pid: int = 0
    host: ShortText = ""
    meters: dict[str, float] = {}  # a service's metrics


class Welcome(Message, tag="welcome", frozen=True):
    """The answer to a first hello, and the broker's heartbeat.

    When either the address or the epoch changes, messages may have been lost.
    """

    session: int
    address: str
    epoch: str
    engines: list[str] = []  # told to engines only
    standby: bool = False  # told to each lobby but the oldest, which is the active one


class Bye(Message, tag="bye", frozen=True):
    """Tells the broker that the sender is disconnecting."""


class PeerDisconnected(Message, tag="gone", frozen=True):
    """Tells engines and the lobby that a peer has disconnected."""

    address: str


class Beat(Message, tag="beat", frozen=True):
    """A topic's heartbeat. It answers each subscription, and follows the loading of a table."""

    seq: int = 0  # of the last update that its sender knows of


class Process(Struct, frozen=True):
    role: str
    pid: int
    host: str


class Processes(Message, tag="processes", frozen=True):
    processes: list[Process]


@Operation(to=BROKER)
class GetProcesses(Request[Processes], tag="get_processes", frozen=True):
    """The server's running processes."""


class Metrics(Message, tag="meters", frozen=True):
    readings: list[tuple[Process, dict[str, float]]]


@Operation(to=BROKER, who=Who.OPERATOR)
class GetMetrics(Request[Metrics], tag="get_meters", frozen=True):
    """The latest metrics of each process."""
