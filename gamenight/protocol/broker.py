"""Messages to and from the broker itself."""

from msgspec import Struct

from .base import Message, ShortText


class Hello(Message, tag="hello", frozen=True):
    """Sent on connecting, and again at every beat."""

    protocol: int
    session: int = 0  # a peer that may have lost messages raises it, and starts afresh
    role: ShortText = "client"
    pid: int = 0
    host: ShortText = ""
    meters: dict[str, float] = {}  # a service's readings


class Welcome(Message, tag="welcome", frozen=True):
    """The answer to a first hello, and the broker's beat.

    When either the address or the epoch changes, messages may have been lost.
    """

    session: int
    address: str
    epoch: str
    engines: list[str] = []  # told to engines only


class Bye(Message, tag="bye", frozen=True):
    pass


class PeerDisconnected(Message, tag="gone", frozen=True):
    """Tells engines and the lobby that a peer is no more."""

    address: str


class Beat(Message, tag="beat", frozen=True):
    """Published on a topic in answer to each subscription, and when an engine loads its table."""

    seq: int = 0  # of the last update that its sender knows of


class GetProcesses(Message, tag="get_processes", frozen=True):
    pass


class Process(Struct, frozen=True):
    role: str
    pid: int
    host: str


class Processes(Message, tag="processes", frozen=True):
    processes: list[Process]


class GetMetrics(Message, tag="get_meters", frozen=True):
    """For services only."""


class Metrics(Message, tag="meters", frozen=True):
    readings: list[tuple[Process, dict[str, float]]]


Messages = (
    Hello
    | Welcome
    | Bye
    | PeerDisconnected
    | Beat
    | GetProcesses
    | Processes
    | GetMetrics
    | Metrics
)
