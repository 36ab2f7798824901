"""The registry of operations: one declaration for each request and command.

Permissions, rate limits, the journal's format, the web API, terminal and console commands and the
Python client's methods are all derived from it. docs/architecture.md shows how to add one.
"""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_args

from gamenight.core.model import Status

from . import addresses
from .base import Command, Done, Request

Kind = TypeVar("Kind", bound=type[Request[Any] | Command])


class Who(Enum):
    """Who may ask for an operation. The operator may do whatever a host may."""

    ANYONE = auto()
    SEATED = auto()  # someone with a seat, and so not the operator
    SIGNED_IN = auto()  # a player, by the key of one of their devices
    CLUB_ADMIN = auto()  # a player who is an admin of the club that the request names
    MEMBER = auto()  # of the room
    HOST = auto()
    MODERATOR = auto()  # the host, except at a table of strangers from the queue
    OPERATOR = auto()  # someone with the services' key


class Limit(NamedTuple):
    """How often one network address may ask: a burst, and then so many a second."""

    burst: int
    per_s: float
    refusal: str


class Usage(NamedTuple):
    """One way to type a command in a terminal, and in the operator's console."""

    syntax: str  # a word, and perhaps a placeholder for the command's first field: "kick NAME"
    help: str
    done: str  # what the console answers, from the table's {code} and the {argument}
    preset: Mapping[str, Any] = {}  # fields that the word itself sets

    @property
    def word(self) -> str:
        return self.syntax.split()[0]

    @property
    def takes_argument(self) -> bool:
        return self.syntax != self.word


@dataclass(kw_only=True)
class Operation:
    """A decorator that declares a `Request` or a `Command`, and adds it to `OPERATIONS`."""

    to: str = addresses.TABLE  # or the lobby, the broker, or a kind of entity
    who: Who = Who.ANYONE
    action: str = "do that"  # completes a refusal: "Only the host can ..."
    limit: Limit | None = None
    name: str = ""  # on the web and in Python; by default, its tag
    bus_only: Sequence[str] = ()  # fields that neither of those offers
    # For a request to the lobby:
    writes: bool = False  # it runs in a transaction
    http: str = ""  # its route, as in "GET /api/history"; without one, it is not on the web
    # For a command:
    journal_format: int | None = None  # the first store format in which it is a journal entry
    usage: Sequence[Usage] = ()
    status: Status | None = None  # of the tables at which typing it makes sense
    game_flag: str = ""  # the attribute by which a game turns it on, if not all games have it

    kind: Any = field(init=False)
    reply: Any = field(init=False, default=Done)

    def __call__(self, kind: Kind) -> Kind:
        self.kind, self.name = kind, self.name or str(kind.__struct_config__.tag)
        if issubclass(kind, Request):
            (self.reply,) = get_args(kind.__orig_bases__[0])  # type: ignore[attr-defined]
        OPERATIONS[kind] = self
        return kind

    @property
    def is_for_seats(self) -> bool:
        """Whether it is a command that a player can send."""
        return issubclass(self.kind, Command) and self.who is not Who.OPERATOR

    @property
    def web_name(self) -> str:
        """The type of its request on `/ws`. An entity's has its kind first, as in `room_play`."""
        return self.to.replace("/", "_") * (self.to in addresses.ENTITIES) + self.name

    @cached_property
    def is_for_hosts(self) -> bool:
        return self.who in (Who.HOST, Who.MODERATOR)

    @property
    def hidden_fields(self) -> Sequence[str]:
        """Those that the web and Python do not offer. The club and the key are the caller's."""
        id = "id" if self.to in addresses.ENTITIES else "request_id"
        return (*self.bus_only, "club", "device", id)

    @cached_property
    def needs_player(self) -> bool:
        return self.who in (Who.SIGNED_IN, Who.CLUB_ADMIN)

    @property
    def summary(self) -> str:
        whose = "the host" if self.is_for_hosts else "an admin" * (self.who is Who.CLUB_ADMIN)
        return f"{inspect.getdoc(self.kind)}{whose and f' For {whose}.'}"

    def parse(self, usage: Usage, argument: str) -> Command:
        """Make the command that was typed."""
        command: Command = self.kind(*[argument] if usage.takes_argument else [], **usage.preset)
        return command


OPERATIONS: dict[type, Operation] = {}
