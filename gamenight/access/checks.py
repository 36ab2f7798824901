"""Counts the codes that requests try. A gateway vets its guests, and services vet bus clients.

The broker could not: it reads no bodies, so it sees neither a rejoin code nor a refusal.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from gamenight.errors import Forbidden, LimitExceeded, NotFound
from gamenight.protocol import addresses
from gamenight.protocol.base import Error, Message
from gamenight.protocol.lobby import (
    Chat,
    CreateClub,
    Dequeue,
    Enqueue,
    Locate,
    SeatLocation,
    Upload,
)
from gamenight.protocol.table import Command, Create, Join, Replay

from .control import AccessControl, Guest, Secrets

# On whose behalf a gateway's task asks. All its guests share one connection to the bus.
GUEST: ContextVar[Guest | None] = ContextVar("guest", default=None)


class Attempt(NamedTuple):
    access: AccessControl
    address: str
    request: Message
    secrets: Secrets

    def settle(self, reply: Message) -> None:
        if isinstance(reply, Error):
            if reply.code in (NotFound.code, Forbidden.code):
                self.miss()
        elif isinstance(self.request, Locate | Dequeue) and reply == SeatLocation():
            self.miss()
        else:
            self.hit()

    def hit(self) -> None:
        self.access.codes.hit(self.address, self.secrets)

    def miss(self) -> None:
        self.access.codes.miss(self.address, self.secrets)


def vet(access: AccessControl, address: str, table: str, request: Message) -> Attempt | None:
    """Refuses a request, or returns the guess in it, which is to be settled by its answer."""
    if isinstance(request, Command):
        secrets: Secrets = (table, request.token)
    else:
        if access.limited:
            _meter(access, address, request)
        named = (table, getattr(request, "token", ""), getattr(request, "club", ""))
        secrets = tuple(filter(None, named))
    return (
        Attempt(access, address, request, secrets)
        if access.codes.is_new(address, secrets)
        else None
    )


def _meter(access: AccessControl, address: str, request: Message) -> None:
    match request:
        case Chat() if not access.chat.take(address, access.clock()):
            raise LimitExceeded("That is too much chat from your address. Slow down.")
        case CreateClub() if not access.clubs.take(address, access.clock()):
            raise LimitExceeded("Too many clubs have been made from your address. Try again later.")
        case Upload() if not access.uploads.take(address, access.clock()):
            raise LimitExceeded("Too many files have come from your address. Try again later.")
        case Replay() if not access.replays.take(address, access.clock()):
            raise LimitExceeded(
                "Too many replays have been asked for from your address. Slow down."
            )


def vet_guest(to: str, request: Message) -> Attempt | None:
    guest = GUEST.get()
    if guest is None:
        return None
    access = guest.access
    guess = vet(access, guest.address, to.partition(addresses.TABLE)[2], request)
    is_for_a_seat = guess and (
        isinstance(request, Create | Enqueue) or (isinstance(request, Join) and request.name)
    )
    if is_for_a_seat and not access.seats.take(guest.address, access.clock()):
        raise LimitExceeded("Too many seats have been asked for from your address. Slow down.")
    return guess


def vet_held(token: str) -> None:
    """For a token that a gateway knows to be right without asking."""
    guest = GUEST.get()
    if guest and guest.access.codes.is_new(guest.address, (token,)):
        guest.access.codes.hit(guest.address, (token,))


@contextmanager
def on_behalf_of(guest: Guest | None) -> Iterator[None]:
    before = GUEST.set(guest)
    try:
        yield
    finally:
        GUEST.reset(before)
