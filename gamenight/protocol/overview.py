"""The short form of the lobby's lists that a home screen shows."""

from msgspec import Struct

from gamenight.core.model import Status

from .addresses import LOBBY
from .base import Message, Request, ShortText
from .operation import Operation


class OpenTable(Struct, frozen=True):
    code: str
    game: str
    status: Status
    seats: int
    names: list[str]  # of those who are seated


class Overview(Message, tag="overview", frozen=True):
    tables: list[OpenTable]  # those in their waiting room first, and then the newest
    names: list[str]  # of some of the people online
    people: int


@Operation(to=LOBBY)
class GetOverview(Request[Overview], tag="get_overview", frozen=True):
    """A few of the open tables and of the people online. Its size is the same on any server."""

    club: ShortText = ""
    device: ShortText = ""
