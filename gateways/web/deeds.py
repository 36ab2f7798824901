"""Carries out the requests that take someone to a table, and those made there."""

from hashlib import sha256

from gamenight.core.sanitize import plain_text
from gamenight.errors import Conflict, IllegalMove, Invalid, InvalidMove
from gamenight.protocol import commands

from ..common.narration import Narrator
from ..common.session import Session
from . import requests
from .updates import SCREEN


async def arrive(
    session: Session, request: requests.Arrival, token: str | None = None, id: str | None = None
) -> None:
    if request.name is not None:
        session.set_name(request.name)
    _need_name(session)
    match request:
        case requests.Queue(game):
            await session.play(game, token)
        case requests.Create(game, options, listed, bots) if bots:
            await session.play_bots(game, bots, options, listed, token, id)
        case requests.Create(game, options, listed):
            await session.create(game, options, listed, token, id)
        case requests.Join(code):
            await session.join(code, token)


async def command(session: Session, request: requests.Command) -> None:
    if isinstance(request, requests.Say) and not session.seat:
        _need_name(session)
        await session.say(request.text)
        return
    id = bus_id(request)
    try:
        wanted = _for_engine(session, request)
    except InvalidMove as error:
        if id is None:
            raise
        # A repeated line may no longer read as a move, and only the engine knows of the first.
        try:
            await session.do(commands.Move(None), id)
        except InvalidMove:
            raise error from None
    else:
        await session.do(wanted, id)


def bus_id(request: requests.Command) -> str | None:
    """Hashed, so that a client's key fits and cannot be the id of one of the seat's joins."""
    return sha256(request.key.encode(errors="replace")).hexdigest()[:32] if request.key else None


def _for_engine(session: Session, request: requests.Command) -> commands.AnyCommand:
    match request:
        case requests.Act():
            return commands.Move(request.action, request.seen)
        case requests.Type(line, seen):
            return commands.Move(_parse(session, line), seen)
        case requests.Say(text):
            return commands.Say(text)
        case requests.Start():
            return commands.Start()
        case requests.Pause(paused):
            return commands.Pause(paused)
        case requests.Kick(name):
            return commands.Kick(name)
        case requests.AddBot(strategy, replace):
            return commands.AddBot(strategy, replace)
        case requests.Rematch():
            return commands.Rematch()


def _parse(session: Session, line: str) -> object:
    if session.seat is None:
        raise Conflict("You are not seated at a table.")
    narrator = Narrator(session.seat.latest, SCREEN)
    if narrator.update.view is None:
        raise IllegalMove("The game has not started.")
    return narrator.game.text.parse(plain_text(line), narrator.update.view, narrator.scene)


def _need_name(session: Session) -> None:
    if not session.name:
        raise Invalid("Give a name first.")
