"""The stored form of a table: its spec, and a journal of inputs. Fields are only ever added."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, Union

from msgspec import DecodeError, Struct, field
from msgspec.msgpack import Decoder
from msgspec.structs import replace

from gamenight.core.faults import TableFault
from gamenight.core.model import Player, Profile, Result, TableInfo
from gamenight.protocol import OPERATIONS, addresses
from gamenight.protocol.base import Command
from gamenight.rules.fingerprint import fingerprint
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import yields_name

T = TypeVar("T")

ENDED_BY_OPERATOR = Result([], [], "the operator ended the game", forfeit=True)

# Raise it to change what an entry does, and branch on `TableSpec.logic_version`. Version 2: a
# time-out plays one turn, bots beat the last person to leave, and a late withdrawal is no forfeit.
# Version 3: removing a player gives nobody a win, and a lost connection gets its time back.
LOGIC_VERSION = 3


class Record(Struct, tag_field="type", frozen=True):
    """A journal input that an engine makes. The other inputs are commands, stored as sent."""


class SeatTaken(Record, tag="sit", frozen=True):
    """Someone takes a new seat."""

    name: str
    token_hash: bytes
    bot: str | None = None  # a house bot's strategy
    bot_key: str = ""  # what its token derives from
    muted: bool = False  # as they were at the table before
    player: Profile | None = None
    guest: bool = False  # not a member of the table's club

    def as_player(self) -> Player:
        player = Player(self.name, bot=self.bot, muted=self.muted, guest=self.guest)
        if who := self.player:
            return replace(player, id=who.id, colour=who.colour, emoji=who.emoji)
        return player


class TableSpec(Struct, frozen=True):
    """What is fixed when a table is made."""

    code: str
    game: str
    rules_version: int
    options: dict[str, Any]
    seed: bytes
    listed: bool
    queued: bool
    founders: list[SeatTaken]
    scope: str = ""  # whose results and memory it shares
    done_before: dict[bytes, frozenset[str]] = {}  # at the table before: by token, request ids
    older_done_before: dict[bytes, bytes] = {}  # and the hashes of its older ones
    fingerprint: bytes = b""  # of the rules' code
    logic_version: int = 1  # of the table's own logic, as `rules_version` is of the game's
    club: str = ""  # the name of the scope's club
    friendly: bool = False
    carried: dict[str, Any] = {}  # from `Table.carry_over` at these people's last table
    parent: str = ""  # the address of the entity that made it, and that is told its result
    appointed: str | None = None  # the player whom that made its host
    tournament: str = ""  # as in `TableInfo`
    own_time: bool = False  # its players come when they like, and no room takes them to it
    library: str = ""  # the id of the player whose own decks and levels it may use
    built_in: bool = False  # as in `TableInfo`

    @classmethod
    def new(
        cls,
        code: str,
        game: AnyGame,
        options: dict[str, Any],
        founders: Sequence[SeatTaken],
        *,
        listed: bool,
        queued: bool,
        scope: str = "",
        club: str = "",
        friendly: bool = False,
        library: str = "",
    ) -> "TableSpec":
        options = options if game.turn_clock else options | {"clock": 0}
        fixed = code, game.name, game.version, options, secrets.token_bytes(32), listed, queued
        return cls(
            *fixed,
            list(founders),
            scope,
            fingerprint=fingerprint(game),
            logic_version=LOGIC_VERSION,
            club=club,
            friendly=friendly,
            library=library if game.content_kind else "",
            built_in=yields_name(game),
        )

    @property
    def parent_kind(self) -> str:
        return "tournament" if self.tournament else self.parent.partition("/")[0]

    @property
    def in_room(self) -> bool:
        return self.parent.startswith(addresses.ROOM) and not self.own_time

    def first_info(self) -> TableInfo:
        fixed = self.code, self.game, self.options, self.listed, self.queued
        players = [each.as_player() for each in self.founders]
        info = TableInfo(
            *fixed, "waiting", players, None, tournament=self.tournament, built_in=self.built_in
        )
        return replace(info, club=self.club, friendly=self.friendly, in_room=self.in_room)


class SeatClaimed(Record, tag="hold", frozen=True):
    """A new connection takes a seat, and displaces all earlier ones."""

    token_hash: bytes | None = field(name="new_token_hash", default=None)  # if retaken by name


class SeatAdopted(Record, tag="adopt", frozen=True):
    """A seat that had only a name becomes a player's."""

    player: Profile


class TokenReset(Record, tag="rekey", frozen=True):
    """A seat gets a new rejoin code."""

    name: str
    token_hash: bytes


class BotSeated(Record, tag="hand_over", frozen=True):
    """A house bot takes a free seat, or stands in for someone."""

    bot: SeatTaken
    replace: str | None


class SaidTo(Record, tag="say_to", frozen=True):
    """A line of chat that the game keeps to some seats."""

    text: str
    seats: list[int]


class Offline(Record, tag="offline", frozen=True):
    our_fault: bool = False  # the server lost the connection, so the player gets longer to return
    silent_s: float | None = None  # if the player's link failed: since it was last heard from


class Online(Record, tag="online", frozen=True):
    """A seat's latest connection is back."""


class Tick(Record, tag="tick", frozen=True):
    """Time has passed, and whatever is due happens."""


class EffectResult(Record, tag="answer", frozen=True):
    effect: int = field(name="errand")
    value: Any


class Crash(Record, tag="crash", frozen=True):
    """The rules raised an exception, and the table is closed. Only format 1 and 2 wrote it."""


class Expire(Record, tag="expire", frozen=True):
    """Nobody has come back, and the table is closed."""


# The first store format that has each kind of entry. A new kind takes a new number, so that an
# older release refuses the whole store instead of failing on the tables that use it.
ENTRY_FORMATS: dict[type, int] = {
    **dict.fromkeys([SeatTaken, SeatClaimed, TokenReset, BotSeated, Offline, Online], 1),
    **dict.fromkeys([Tick, EffectResult, Crash, Expire], 1),
    SeatAdopted: 4,
    SaidTo: 4,
    **{kind: each.journal_format for kind, each in OPERATIONS.items() if each.journal_format},
}

if TYPE_CHECKING:
    Input = Command | Record
else:
    Input = Union[*ENTRY_FORMATS]


class Entry(Struct, frozen=True, array_like=True, omit_defaults=True):
    at: float  # in table time
    input: Input
    seat: int | None = None  # None for the operator, and for the server itself
    id: str = ""  # of the request
    checksum: int = 0  # of what the rules showed, if they took a step


class PublicRecord(Struct, frozen=True):
    """A finished game as a spectator saw it. It can be read without the rules."""

    info: TableInfo
    events: list[list[Any]]  # by update
    view: Any


def read(decoder: Decoder[T], data: bytes, what: str) -> T:
    """Decode a stored value. Raises `TableFault`, which names `what`, if it is damaged."""
    try:
        return decoder.decode(data)
    except (DecodeError, UnicodeError, TypeError, RecursionError):
        raise TableFault(f"{what} is damaged, or is from a newer release") from None


def readable(decoder: Decoder[T], values: Iterable[bytes]) -> list[T]:
    """Decode the rows of a list, leaving out any that are damaged."""
    found = []
    for value in values:
        with suppress(TableFault):
            found.append(read(decoder, value, "a row"))
    return found
