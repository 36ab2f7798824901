"""The web requests that act on a session, or that differ from the bus's command."""

from types import NoneType
from typing import Annotated, Any

from msgspec import Meta, structs

from gamenight.client.update import Update
from gamenight.core.sanitize import plain_text
from gamenight.errors import IllegalMove, InvalidMove
from gamenight.protocol import commands
from gamenight.protocol.base import ShortText

from ..common.narration import Narrator
from . import messages
from .endpoint import Count, Endpoint, Key, Request, SeatRequest, WebSession
from .updates import SCREEN

After = Annotated[int, Meta(gt=-(2**53), lt=2**53)]  # below 0, it counts back from the last update


@Endpoint(NoneType)
class Ping(Request, tag="ping", frozen=True):
    """Test the connection."""

    async def run(self, session: WebSession) -> None:
        pass


@Endpoint()
class Configure(Request, tag="configure", frozen=True):
    """Ask for a `beat` every second; or not to be queued again when an opponent walks out."""

    heartbeat: bool = False
    requeue: bool = True

    async def run(self, session: WebSession) -> None:
        session.has_heartbeat, session.requeues = self.heartbeat, self.requeue


@Endpoint(messages.Name)
class Name(Request, tag="name", frozen=True):
    """Give or change your name."""

    name: ShortText

    async def run(self, session: WebSession) -> messages.Name:
        await session.rename(self.name)
        return messages.Name(session.name)


@Endpoint()
class Text(Request, tag="text", frozen=True):
    """Have updates come in words too. With `boards`, other games' have only their events."""

    on: bool = True
    boards: Annotated[frozenset[ShortText], Meta(max_length=1000)] | None = None

    async def run(self, session: WebSession) -> None:
        session.in_words, session.boards = self.on, self.boards
        if self.on and session.feed:
            session.listener.on_update(structs.replace(session.feed.latest, events=[]))


@Endpoint()
class Visibility(Request, tag="visibility", frozen=True):
    """Say that the page is hidden, or is shown again. Turns are pushed only while it is hidden."""

    hidden: bool

    async def run(self, session: WebSession) -> None:
        session.set_hidden(self.hidden)


@Endpoint(messages.Club | None)
class Club(Request, tag="club", frozen=True):
    """Enter a club; with an empty code, leave it."""

    code: ShortText

    async def run(self, session: WebSession) -> messages.Club | None:
        await session.enter_club(self.code)
        return messages.Club(*session.club) if session.club else None


class Arrival(Request, frozen=True, kw_only=True):
    """A request for a new seat. HTTP chooses its token, so that it can be repeated."""

    name: ShortText | None = None

    async def run(self, session: WebSession, token: str = "", id: str = "") -> None:
        if (key := session.requester.caller.key) and not session.player:
            await session.sign_in(key)
        if self.name is not None:
            session.set_name(self.name)
        session.require_name()
        await self.take_seat(session, token, id)

    async def take_seat(self, session: WebSession, token: str, id: str) -> None:
        raise NotImplementedError


@Endpoint(http="POST /api/queue", statuses=(201, 202), takes_club=True)
class Queue(Arrival, tag="queue", frozen=True):
    """Play the next person who asks."""

    game: ShortText

    async def take_seat(self, session: WebSession, token: str, id: str) -> None:
        await session.play(self.game, token)


@Endpoint(http="POST /api/tables", statuses=(201,), takes_club=True)
class Create(Arrival, tag="create", frozen=True):
    """Make a table and sit at it, with house bots if any are named."""

    game: ShortText
    options: dict[str, Any] = {}
    listed: bool = True
    bots: Annotated[list[ShortText], Meta(max_length=100)] = []
    friendly: bool = False  # it counts for no standings

    async def take_seat(self, session: WebSession, token: str, id: str) -> None:
        table = self.game, self.options, self.listed, self.bots
        await session.create(*table, token, id, self.friendly)


@Endpoint(http="POST /api/seats", statuses=(201,), takes_club=True)
class Join(Arrival, tag="join", frozen=True):
    """Sit down at a table."""

    code: ShortText

    async def take_seat(self, session: WebSession, token: str, id: str) -> None:
        await session.join(self.code, token)


@Endpoint()
class Resume(Request, tag="resume", frozen=True):
    """Retake a seat, with the events since the update `after`. A player may give a table code."""

    token: Key
    after: After | None = None

    async def run(self, session: WebSession) -> None:
        await session.rejoin(self.token, self.after)


@Endpoint()
class Watch(Request, tag="watch", frozen=True):
    """Follow a table, with the events since the update `after`."""

    code: ShortText
    after: After | None = None

    async def run(self, session: WebSession) -> None:
        await session.watch(self.code, self.after)


@Endpoint()
class Leave(Request, tag="leave", frozen=True, kw_only=True):
    """Give up your seat, or stop waiting or watching."""

    key: Key | None = None  # as for other commands, though a repeat is harmless without it

    async def run(self, session: WebSession) -> None:
        await session.leave()


@Endpoint()
class Away(Request, tag="away", frozen=True):
    """Go to the lobby, and keep your seat."""

    async def run(self, session: WebSession) -> None:
        session.detach()


@Endpoint()
class Act(SeatRequest, tag="act", frozen=True):
    """Make a move. With `seen`, it is refused if the turn of that update is over."""

    action: Any
    seen: Count | None = None

    async def run(self, session: WebSession) -> None:
        await session.send_command(commands.Move(self.action, self.seen), self.bus_id)


@Endpoint()
class Type(SeatRequest, tag="type", frozen=True):
    """Make a move, written as in a terminal."""

    line: ShortText
    seen: Count | None = None

    async def run(self, session: WebSession) -> None:
        narrator = Narrator(Update(session.require_seat().latest), SCREEN)
        if narrator.update.view is None:
            raise IllegalMove("The game has not started.")
        try:
            action = narrator.parse(plain_text(self.line))
        except InvalidMove as error:
            if not self.key:
                raise
            # A repeated line may no longer read as a move, and only the engine knows of the first.
            try:
                await session.send_command(commands.Move(None), self.bus_id)
            except InvalidMove:
                raise error from None
        else:
            await session.send_command(commands.Move(action, self.seen), self.bus_id)


@Endpoint()
class Say(SeatRequest, tag="say", frozen=True):
    """Chat at your table, or in the lobby."""

    text: ShortText

    async def run(self, session: WebSession) -> None:
        session.require_name()
        await session.say(self.text, self.bus_id)
