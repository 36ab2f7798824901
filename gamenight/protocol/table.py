"""Messages to and from a table."""

from typing import Any

from gamenight.core.model import TableInfo

from .base import Count, Id, Message, ShortText, Token
from .commands import AnyCommand


class Join(Message, tag="join", frozen=True):
    """Take a seat, or retake the token's, and get its updates.

    A new id displaces whoever holds the seat. The same id again only resumes the hold.
    """

    id: Id
    token: Token
    name: ShortText = ""
    after: Count | None = None  # ask for the events since this update
    public_events: bool = True  # False for a holder that gets them by subscription


class Create(Join, tag="create", frozen=True, kw_only=True):
    """Make the table and join it. With the services' key and no name, only make it."""

    game: ShortText
    options: dict[str, Any] = {}
    listed: bool = True
    club: ShortText = ""  # its code


class Detach(Message, tag="detach", frozen=True):
    """The holder is going, and the seat is kept."""

    token: Token
    hold: Id


class Command(Message, tag="command", frozen=True):
    id: Id
    token: Token
    do: AnyCommand


class AdminCommand(Message, tag="order", frozen=True):
    """A command from the operator. It takes the services' key."""

    id: Id
    do: AnyCommand


class Watch(Message, tag="watch", frozen=True):
    after: Count | None = None


class TableUpdate(Message, tag="update", frozen=True):
    """One audience's next update; or, as a reply, where it stands with all that it missed."""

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


class Replay(Message, tag="replay", frozen=True):
    """Asks for a finished game's public updates, after this one."""

    after: Count = 0


class ReplayPage(Message, tag="steps", frozen=True):
    updates: list[TableUpdate]
    more: bool = False


class Released(Message, tag="released", frozen=True):
    """A hold is over. With the code `retry`, joining again with its id resumes it."""

    hold: str
    code: str
    message: str


class Listed(Message, tag="listed", frozen=True):
    """Announces a new table."""

    code: str


class AssignBot(Message, tag="summon", frozen=True):
    """Asks the house bots to hold a seat. Its token derives from the key."""

    code: str
    key: str


Messages = (
    Join | Create | Detach | Command | AdminCommand | Watch | TableUpdate
    | Released | Listed | AssignBot
    | Replay | ReplayPage
)  # fmt: skip
