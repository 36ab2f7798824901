"""Counts the codes that requests try. A gateway vets its guests, and services vet bus clients.

The broker could not: it reads no bodies, so it sees neither a rejoin code nor a refusal.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from gamenight.errors import Forbidden, NotFound, TooMuch
from gamenight.protocol import addresses
from gamenight.protocol.base import Error, Message
from gamenight.protocol.lobby import Chat, CreateClub, Dequeue, Enqueue, Locate, Placed, Upload
from gamenight.protocol.table import Command, Create, Join, Replay

from .control import Door, Guest, Secrets

# On whose behalf a gateway's task asks. All its guests share one connection to the bus.
GUEST: ContextVar[Guest | None] = ContextVar("guest", default=None)


class Guess(NamedTuple):
    door: Door
    address: str
    request: Message
    secrets: Secrets

    def settle(self, reply: Message) -> None:
        if isinstance(reply, Error):
            if reply.code in (NotFound.code, Forbidden.code):
                self.miss()
        elif isinstance(self.request, Locate | Dequeue) and reply == Placed():
            self.miss()
        else:
            self.hit()

    def hit(self) -> None:
        self.door.codes.hit(self.address, self.secrets)

    def miss(self) -> None:
        self.door.codes.miss(self.address, self.secrets)


def vet(door: Door, address: str, table: str, request: Message) -> Guess | None:
    """Refuses a request, or returns the guess in it, which is to be settled by its answer."""
    if isinstance(request, Command):
        secrets: Secrets = (table, request.token)
    else:
        if door.limited:
            _meter(door, address, request)
        named = (table, getattr(request, "token", ""), getattr(request, "club", ""))
        secrets = tuple(filter(None, named))
    return Guess(door, address, request, secrets) if door.codes.is_new(address, secrets) else None


def _meter(door: Door, address: str, request: Message) -> None:
    match request:
        case Chat() if not door.chat.take(address, door.clock()):
            raise TooMuch("That is too much chat from your address. Slow down.")
        case CreateClub() if not door.clubs.take(address, door.clock()):
            raise TooMuch("Too many clubs have been made from your address. Try again later.")
        case Upload() if not door.uploads.take(address, door.clock()):
            raise TooMuch("Too many files have come from your address. Try again later.")
        case Replay() if not door.replays.take(address, door.clock()):
            raise TooMuch("Too many replays have been asked for from your address. Slow down.")


def vet_guest(to: str, request: Message) -> Guess | None:
    guest = GUEST.get()
    if guest is None:
        return None
    door = guest.door
    guess = vet(door, guest.address, to.partition(addresses.TABLE)[2], request)
    is_for_a_seat = guess and (
        isinstance(request, Create | Enqueue) or (isinstance(request, Join) and request.name)
    )
    if is_for_a_seat and not door.seats.take(guest.address, door.clock()):
        raise TooMuch("Too many seats have been asked for from your address. Slow down.")
    return guess


def vet_held(token: str) -> None:
    """For a token that a gateway knows to be right without asking."""
    guest = GUEST.get()
    if guest and guest.door.codes.is_new(guest.address, (token,)):
        guest.door.codes.hit(guest.address, (token,))


@contextmanager
def on_behalf_of(guest: Guest | None) -> Iterator[None]:
    before = GUEST.set(guest)
    try:
        yield
    finally:
        GUEST.reset(before)
