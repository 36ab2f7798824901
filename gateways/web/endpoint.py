"""How a request of the web API is declared. One declaration serves `/ws` and HTTP."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from gamenight.client.update import RawUpdate
from gamenight.errors import Invalid

from ..common.room_session import RoomSession
from .updates import Wording

Count = Annotated[int, Meta(ge=0, lt=2**53)]
Key = Annotated[str, Meta(min_length=1, max_length=200)]
R = TypeVar("R", bound=type["Request"])


class WebSession(RoomSession):
    device_label = "A program"
    polls = True  # it has no connection, so it lasts for one request or is asked for updates
    in_words = False  # whether updates have their `text`
    boards: frozenset[str] | None = None  # the games whose `text` has a board; None for all
    url = ""  # at which others reach this server
    has_heartbeat = False
    push: Callable[[object], None]  # sends a message unasked; only a websocket's session has it

    @cached_property
    def streams(self) -> dict[str, Callable[[], object]]:
        """What the session is pushed besides its table, by name, each with a way to stop it."""
        return {}

    def wording(self, update: RawUpdate) -> Wording:
        """How much text the session has asked for with this update."""
        has_board = self.boards is None or update.table.game in self.boards
        return self.in_words and (has_board or "events")

    def stop_stream(self, name: str) -> None:
        if stop := self.streams.pop(name, None):
            stop()

    def close(self) -> None:
        for name in list(self.streams):
            self.stop_stream(name)
        super().close()

    def require_name(self) -> None:
        if not self.name:
            raise Invalid("Give a name first.")


class Request(Struct, tag_field="type", frozen=True, kw_only=True):
    """A web client's request, with its handler. Unknown fields are ignored."""

    id: int | float | Annotated[str, Meta(max_length=200)] | None = None  # comes back in the reply

    async def run(self, session: WebSession) -> Any:
        """Carry it out and return its result, or raise the refusal."""
        raise NotImplementedError


class KeyedRequest(Request, frozen=True, kw_only=True):
    """A request that can be repeated safely. Over HTTP, its key may be an Idempotency-Key."""

    key: Key | None = None  # it is carried out once for each key

    @property
    def bus_id(self) -> str:
        """The key, hashed so that it fits and cannot be the id of one of the seat's joins."""
        return sha256(self.key.encode(errors="replace")).hexdigest()[:32] if self.key else ""


class SeatRequest(KeyedRequest, frozen=True, kw_only=True):
    """A command to the session's table. Its route is `POST /api/seat/` and its type."""


@dataclass
class Endpoint:
    """A decorator that declares a `Request`, and adds it to `DECLARED`."""

    reply: Any = None  # the type of its result, if it has one
    http: str = ""  # its route, as in "GET /api/games", unless it has none or a special one
    statuses: tuple[int, ...] = (200,)
    takes_club: bool = False  # over HTTP, as a header
    kind: Any = field(init=False)

    def __call__(self, kind: R) -> R:
        self.kind = kind
        DECLARED[kind] = self
        return kind


DECLARED: dict[type[Request], Endpoint] = {}
