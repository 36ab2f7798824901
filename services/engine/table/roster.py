"""Who sits where, and how long an absent player's seat is kept."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from msgspec import structs

from gamenight.core.model import Player, Profile
from gamenight.core.sanitize import look_alike, name_key
from gamenight.errors import NotFound

from ...store.journal import SeatTaken
from ...store.rating import Exit
from .logs import EventLog, RequestLog

# How much longer the grace is when a player could not have known to come back.
GRACE_MULTIPLIER = 5


@dataclass(slots=True, eq=False)
class SeatState:
    """The private side of a seat. Its `Player` is the public side."""

    number: int  # it can shift in the waiting room
    serial: int  # this does not
    token_hash: bytes
    bot: SeatTaken | None = None  # the house bot that plays it
    owner: Profile | None = None  # the player whose seat it is
    connection_id: str = ""  # the id of its latest join; none while a bot plays it
    applied_requests: RequestLog = field(default_factory=RequestLog)
    event_log: EventLog = field(default_factory=EventLog)
    leaves_at: float | None = None
    wants_rematch: bool = False
    has_moved: bool = False
    exit: Exit | None = None  # if its player left before the end


class Roster:
    """A table's seats, in order."""

    def __init__(self, appointed: str | None = None) -> None:
        self.appointed = appointed  # the player who is the host if they are online
        self.seats: list[SeatState] = []
        self.players: list[Player] = []  # the public side of each seat
        self.gone: set[bytes] = set()  # tokens whose seats were taken away in the waiting room

    def add(self, sit: SeatTaken) -> SeatState:
        seat = SeatState(
            len(self.seats),
            len(self.seats) + len(self.gone),
            sit.token_hash,
            sit if sit.bot else None,
            sit.player,
        )
        self.seats.append(seat)
        self.players.append(sit.as_player())
        return seat

    def remove(self, seat: SeatState) -> None:
        del self.seats[seat.number], self.players[seat.number]
        self.gone.add(seat.token_hash)
        for number, other in enumerate(self.seats):
            other.number = number

    def change(self, seat: SeatState, **changes: Any) -> None:
        self.players[seat.number] = structs.replace(self.player(seat), **changes)

    def player(self, seat: SeatState) -> Player:
        return self.players[seat.number]

    def name(self, seat: SeatState) -> str:
        return self.players[seat.number].name

    def as_taken(self, seat: SeatState) -> SeatTaken:
        """What seats the same person at another table."""
        player = self.player(seat)
        return SeatTaken(
            player.name, seat.token_hash, muted=player.muted, player=seat.owner, guest=player.guest
        )

    def present(self) -> list[SeatState]:
        return [seat for seat in self.seats if not self.players[seat.number].left]

    def has(self, seat: SeatState) -> bool:
        return seat in self.seats and not self.players[seat.number].left

    def anyone_left(self) -> bool:
        return bool(self.gone) or any(player.left for player in self.players)

    def host(self) -> int | None:
        """The appointed player if they are online, or else the longest-seated person who is."""
        for number, player in enumerate(self.players if self.appointed else ()):
            if player.id == self.appointed and player.online and not player.bot:
                return number
        for number, player in enumerate(self.players):
            if player.online and not player.bot:
                return number
        return None

    def by_token(self, token_hash: bytes) -> SeatState | None:
        for seat in self.seats:
            if token_hash == seat.token_hash or (seat.bot and token_hash == seat.bot.token_hash):
                return seat
        return None

    def by_player(self, ids: Container[str]) -> SeatState | None:
        """A player's latest seat, which they may have left."""
        owned = [seat for seat in self.seats if seat.owner and seat.owner.id in ids]
        return owned[-1] if owned else None

    def by_name(self, name: str) -> SeatState | None:
        key = name_key(name)
        return next((seat for seat in self.present() if name_key(self.name(seat)) == key), None)

    def namesake(self, name: str) -> SeatState | None:
        """The seat that a newcomer's name would be taken for. Not for applying a journal."""
        alike = (seat for seat in self.present() if look_alike(self.name(seat), name))
        return self.by_name(name) or next(alike, None)

    def named(self, name: str) -> SeatState:
        """As `by_name`, but raises `NotFound`."""
        if seat := self.by_name(name):
            return seat
        raise NotFound("Nobody of that name is at the table.")

    def start_graces(self, now: float, grace_s: float) -> list[SeatState]:
        """Start absent players' grace periods, if someone is kept waiting. Returns their seats."""
        if self.host() is None:
            for seat in self.seats:
                seat.leaves_at = None
            return []
        absent = [
            seat
            for seat in self.present()
            if grace_s and seat.leaves_at is None and not self.player(seat).online
        ]
        for seat in absent:
            seat.leaves_at = now + grace_s
        return absent
