"""The stored form of a table: its charter, and a journal of inputs. Fields are only ever added."""

import secrets
from collections.abc import Sequence
from typing import Any, get_args

from msgspec import Struct, field

from gamenight.core.model import Player, TableInfo, Tagged
from gamenight.protocol.commands import End, Kick, Leave, Move, Pause, Rematch, Say, Start
from gamenight.rules.game import AnyGame


class SeatTaken(Tagged, tag="sit", frozen=True):
    """Someone takes a new seat."""

    name: str
    token_hash: bytes
    bot: str | None = None  # a house bot's strategy
    bot_key: str = ""  # what its token derives from


class TableSpec(Struct, frozen=True):
    """All that is settled when a table is made."""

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
    ) -> "TableSpec":
        seed = secrets.token_bytes(32)
        return cls(
            code, game.name, game.version, options, seed, listed, queued, list(founders), scope
        )

    def first_info(self) -> TableInfo:
        players = [Player(founder.name, bot=founder.bot) for founder in self.founders]
        return TableInfo(
            self.code, self.game, self.options, self.listed, self.queued, "waiting", players, None
        )


class SeatClaimed(Tagged, tag="hold", frozen=True):
    """A connection takes its seat, outranking all before it."""

    new_token_hash: bytes | None = None  # when the seat is retaken by name


class TokenReset(Tagged, tag="rekey", frozen=True):
    name: str
    token_hash: bytes


class BotSeated(Tagged, tag="hand_over", frozen=True):
    """A house bot takes a free seat, or stands in for someone."""

    bot: SeatTaken
    replace: str | None


class Offline(Tagged, tag="offline", frozen=True):
    our_fault: bool = False


class Online(Tagged, tag="online", frozen=True):
    pass


class Tick(Tagged, tag="tick", frozen=True):
    """Time has passed, and whatever is due happens."""


class EffectResult(Tagged, tag="answer", frozen=True):
    effect: int = field(name="errand")
    value: Any


class Crash(Tagged, tag="crash", frozen=True):
    """The rules raised an exception, and the table is closed without calling them again."""


class Expire(Tagged, tag="expire", frozen=True):
    """Nobody has come back, and the table is closed."""


Input = (
    Move | Say | Leave | Rematch | Start | Pause | Kick | End
    | SeatTaken | SeatClaimed | TokenReset | BotSeated | Offline | Online
    | Tick | EffectResult | Crash | Expire
)  # fmt: skip

# The first store format that has each kind of entry. A new kind takes a new number, so that an
# older release refuses the whole store instead of failing on the tables that use it.
ENTRY_FORMATS: dict[type, int] = dict.fromkeys(get_args(Input), 1)


class Entry(Struct, frozen=True, array_like=True, omit_defaults=True):
    at: float  # in table time
    input: Input
    seat: int | None = None  # None for the operator, and for the server itself
    id: str = ""  # of the request


class PublicRecord(Struct, frozen=True):
    """A finished game as a spectator saw it. It can be read without the rules."""

    info: TableInfo
    events: list[list[Any]]  # by update
    view: Any
