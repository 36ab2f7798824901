"""The messages to and from a table."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from gamenight.core.model import TableInfo, Timers
from gamenight.core.streams import StreamChange

from .base import Count, Done, Id, Message, Request, ShortText, Token
from .commands import AnyCommand
from .operation import Limit, Operation, Who


class TableUpdate(Message, tag="update", frozen=True):
    """The next update for a seat or for spectators. As a reply, it has the events they missed."""

    seq: int
    events: list[Any] = []
    view: Any = None
    waiting_on: list[int] = []
    time_left_s: float | None = None
    table: TableInfo | None = None  # in a reply, and when it has changed
    # For a seat only:
    hold: str | None = None  # the id of the join
    seat: int | None = None
    follows: int | None = None  # the last public update
    moves: list[Any] = []
    by_key: bool = False  # in a reply: the seat is the device's player's, and not the token's
    # For everyone:
    timers: Timers | None = None  # while one of them runs
    stream: StreamChange | None = None  # when it has changed; in a reply, the whole of it


class EncodedValue(Struct, frozen=True, array_like=True):
    """A view or a list of moves, which a gateway can relay to a browser without decoding it."""

    msgpack: bytes
    json: bytes  # empty if JSON cannot carry it


def decoded(value: Any) -> Any:
    """A view or a list of moves as plain data, whether or not it came encoded."""
    return msgspec.msgpack.decode(value.msgpack) if isinstance(value, EncodedValue) else value


class SeatPart(Struct, frozen=True, omit_defaults=True):
    """What one connection's update has that the spectators' lacks."""

    hold: str
    seat: int
    seq: int
    view: int  # an index into the values that come with it
    moves: int  # likewise
    events: list[Any] = []  # the seat's own
    waiting_on: list[int] | None = None  # if the seat's turn is a secret; and then also:
    timers: Timers | None = None

    def to_update(self, shared: TableUpdate, values: Sequence[Any]) -> TableUpdate:
        """Combine it with what all seats share, which is not copied, into a whole update."""
        turn = shared if self.waiting_on is None else self
        return TableUpdate(
            self.seq,
            shared.events + self.events if self.events else shared.events,
            values[self.view],
            turn.waiting_on or [],
            shared.time_left_s,
            shared.table,
            self.hold,
            self.seat,
            shared.seq,
            values[self.moves],
            False,
            turn.timers,
            shared.stream,
        )


class GroupedUpdates(Message, tag="updates", frozen=True):
    """One step's updates for all of a peer's seats at a table. It may also answer a command."""

    shared: TableUpdate  # the spectators', without its view
    parts: list[SeatPart]
    values: list[EncodedValue]  # each distinct view and list of moves, once
    done: int = 0  # as an answer, it stands for a `Done` with this number


@Operation()
class Join(Request[TableUpdate], tag="join", frozen=True):
    """Take a seat, or retake the token's, and get its updates.

    The id names a connection to the seat. A new id displaces the last one; the same id resumes.
    A player's seat is also found by the key of any `device` of theirs, and takes many connections.
    """

    id: Id
    token: Token
    name: ShortText = ""
    after: int | None = None  # ask for the events since this update; below 0, of so many last ones
    public_events: bool = True  # False for a client that gets them by subscription
    device: ShortText = ""
    member_of: ShortText | None = None  # the club code that a newcomer holds; "" for none
    hidden: bool = False  # nobody is looking at this connection, so turns are worth a notification
    grouped: bool = False  # with `public_events`: its updates may come as `GroupedUpdates`


@Operation()
class Create(Join, tag="create", frozen=True, kw_only=True):
    """Make the table and join it. With the services' key and no name, only make it."""

    game: ShortText
    options: dict[str, Any] = {}
    listed: bool = True
    club: ShortText = ""  # its code
    friendly: bool = False  # it counts for no standings


@Operation(who=Who.SIGNED_IN)
class AdoptSeat(Request[Done], tag="adopt_seat", frozen=True):
    """Make a token's seat a player's, without connecting to it."""

    token: Token
    device: ShortText = ""


@Operation()
class Detach(Request[Done], tag="detach", frozen=True):
    """Disconnect from a seat, and keep it."""

    token: Token
    hold: Id  # the id of the join
    device: ShortText = ""  # if the join was answered `by_key`
    # If the player's link failed: for how long it had been silent. A clock gives that time back.
    silent_s: Annotated[float, Meta(ge=0, le=3600)] | None = None


@Operation()
class SeatCommand(Request[Done], tag="command", frozen=True):
    """Carry out a player's command, once for each id."""

    id: Id
    token: Token
    do: AnyCommand
    device: ShortText = ""  # if the join was answered `by_key`


@Operation(who=Who.OPERATOR)
class AdminCommand(Request[Done], tag="order", frozen=True):
    """Carry out the operator's command, once for each id."""

    id: Id
    do: AnyCommand


@Operation(who=Who.OPERATOR)
class SetAside(Request[Done], tag="set_aside", frozen=True):
    """Stop a table whose game's code has failed at a gateway."""

    reason: ShortText


@Operation(who=Who.OPERATOR)
class Retry(Request[Done], tag="retry", frozen=True):
    """Let a table that was set aside be loaded again."""


@Operation()
class Watch(Request[TableUpdate], tag="watch", frozen=True):
    """Get the table as a spectator sees it, with the events since the update `after`."""

    after: int | None = None


class ReplayPage(Message, tag="steps", frozen=True):
    updates: list[TableUpdate]
    more: bool = False


@Operation(
    limit=Limit(1600, 8, "Too many replays have been asked for from your address. Slow down.")
)
class GetReplay(Request[ReplayPage], tag="replay", frozen=True):
    """Get a finished game's public updates, from the one after `after`."""

    after: Count = 0


class Released(Message, tag="released", frozen=True):
    """Ends a connection to a seat, or on a table's topic all watching.

    With the code `retry`, joining again with the same id resumes it.
    """

    hold: str
    code: str
    message: str


class Listed(Message, tag="listed", frozen=True):
    """Announces a new table."""

    code: str


class AssignBot(Message, tag="summon", frozen=True):
    """Tells the house bots to play a seat. Its token derives from the key."""

    code: str
    key: str
