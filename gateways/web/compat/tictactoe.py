"""The tic-tac-toe websocket protocol: frames become requests, and a seat's updates frames."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

from gamenight.access.caller import SERVER
from gamenight.access.control import AccessControl
from gamenight.client.requester import Requester
from gamenight.client.subscription import SeatSubscription
from gamenight.client.update import RawUpdate
from gamenight.core.codes import TOKEN_CHARS, new_id, new_token, read_token
from gamenight.core.model import Tagged
from gamenight.core.sanitize import name_key
from gamenight.errors import (
    Conflict,
    Forbidden,
    GamenightError,
    IllegalMove,
    Invalid,
    LimitExceeded,
    NotFound,
)
from gamenight.games.tictactoe import Mark, TicTacToe
from gamenight.games.tictactoe.rules import MARKS
from gamenight.protocol.base import Error, Message
from gamenight.protocol.commands import AddBot, Move
from gamenight.protocol.table import Join, SeatCommand

MAX_GAMES = 100  # unfinished, on one connection

# These clients show no clock, have the same names at every table, and come back after a gateway's
# restart only when they next move.
OPTIONS = {"grace": 600, "clock": 0, "rejoin": "code"}

Frame = dict[str, Any]


class Connect(Tagged, tag="connect", frozen=True):
    pass


class NewGame(Tagged, tag="new_game", frozen=True):
    pass


class Ai(Tagged, tag="ai", frozen=True):
    pass


class JoinGame(Tagged, tag="join_game", frozen=True):
    game_id: str


class PlayMove(Tagged, tag="play_move", frozen=True):
    game_id: str
    player_id: str
    index: Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]  # the rules refuse all but 0-8


# Not strict, so that an index may be a string.
_decode = msgspec.json.Decoder(Connect | NewGame | Ai | JoinGame | PlayMove, strict=False).decode


@dataclass(eq=False)
class Peer:
    """One websocket, and the players who listen on it."""

    send: Callable[[Frame], None]
    requester: Requester
    players: set["Player"] = field(default_factory=set)


class Player:
    """A held seat, and what its client has been told."""

    def __init__(self, seat: SeatSubscription, peer: Peer) -> None:
        self.seat = seat
        self.peer = peer
        self._cells = _cells(seat.latest)
        self._is_alone = seat.latest.table.status == "waiting"

    def welcome(self) -> Frame:
        update = self.seat.latest
        return {
            "type": "new_game",
            "turn": _turn(update),
            "game_id": self.seat.code,
            "mark": MARKS[update.seat or 0],
            "player_id": self.seat.token,
            "game_state": _cells(update),
        }

    def send_update(self, update: RawUpdate) -> None:
        send, cells, result = self.peer.send, _cells(update), update.table.result
        if self._is_alone and len(update.table.players) > 1:
            self._is_alone = False
            send({"type": "player_joined", "game_state": cells})
        if result is None:
            if cells != self._cells and update.seat in update.waiting_on:
                send({"type": "play_move", "turn": _turn(update), "game_state": cells})
        elif result.forfeit:
            send({"type": "player_left"})
        elif result.winners:
            send({"type": "win", "winner": MARKS[result.winners[0]], "game_state": cells})
        else:
            send({"type": "draw", "game_state": cells})
        self._cells = cells

    def send_error(self, error: Error) -> None:
        update = self.seat.latest
        is_early = error.code == IllegalMove.code and update.seat not in update.waiting_on
        message = "Not your turn" if is_early and not update.table.result else error.message
        self.peer.send({"type": "error", "message": message, "game_state": _cells(update)})


class Adapter:
    """Serves all of a gateway's connections, since a move may come on any of them."""

    def __init__(self, access: AccessControl) -> None:
        self._access = access
        self._players: dict[tuple[str, str], Player] = {}  # by table code and token

    def on_message(
        self, peer: Peer, text: bytes, on_done: Callable[[], None]
    ) -> Coroutine[Any, Any, None] | None:
        """Handle a frame and call `on_done`, or else return the work for a task to do."""
        try:
            request = _read(text)
            if isinstance(request, PlayMove) and (
                player := self._players.get((request.game_id, request.player_id))
            ):
                self._move(peer, player, request.index, on_done)
                return None
        except GamenightError as error:
            peer.send({"type": "error", "message": str(error)})
            on_done()
            return None
        return self._handle(peer, request)

    def on_close(self, peer: Peer) -> None:
        for player in list(peer.players):
            self._leave(player)

    async def _handle(self, peer: Peer, request: object) -> None:
        try:
            match request:
                case PlayMove() as move:
                    answered = asyncio.Event()
                    self._move(peer, await self._find(peer, move), move.index, answered.set)
                    await answered.wait()
                case JoinGame(game_id):
                    await self._join(peer, game_id)
                case NewGame():
                    await self._create(peer, bot=None)
                case Ai():
                    await self._create(peer, bot="perfect")
                case Connect():
                    peer.send({"type": "connect"})
        except GamenightError as error:
            peer.send({"type": "error", "message": str(error)})

    async def _create(self, peer: Peer, bot: str | None) -> None:
        _check_room(peer)
        seat = await peer.requester.named("Player X").create(TicTacToe.name, OPTIONS, listed=True)
        if bot:
            try:
                await seat.call(peer.requester.caller, AddBot(bot))
            except BaseException:
                seat.leave_nowait()
                raise
        self._seat(peer, seat, welcome=True)

    async def _join(self, peer: Peer, game_id: str) -> None:
        _check_room(peer)
        code, taken = await _look_up(peer, game_id)
        name = "Player O2" if name_key("Player O") in taken else "Player O"
        try:
            seat = await peer.requester.open_seat(code, Join(new_id(), new_token(), name))
        except Conflict:
            raise Conflict("Game session full!") from None
        self._seat(peer, seat, welcome=True)

    def _move(self, peer: Peer, player: Player, index: int, on_done: Callable[[], None]) -> None:
        self._access.check_token(peer.requester.caller.address, player.seat.token)

        # A callback, so that a refusal is worded by the board that the engine refused it on.
        def on_reply(reply: Message) -> None:
            if isinstance(reply, Error):
                player.send_error(reply)
            on_done()

        command = SeatCommand(new_id(), player.seat.token, Move(Mark(index)))
        peer.requester.connection.send(SERVER, command, on_reply, player.seat.code)

    async def _find(self, peer: Peer, move: PlayMove) -> Player:
        """Find a move's player. A seat with no connection here, as after a restart, is retaken."""
        code, _ = await _look_up(peer, move.game_id)
        token = read_token(move.player_id) or "?" * TOKEN_CHARS
        if player := self._players.get((code, token)):
            return player
        _check_room(peer)
        try:
            seat = await peer.requester.open_seat(code, Join(new_id(), token))
        except Forbidden:
            raise Forbidden("That player_id has no seat in this game.") from None
        return self._seat(peer, seat, welcome=False)

    def _seat(self, peer: Peer, seat: SeatSubscription, welcome: bool) -> Player:
        player = self._players[seat.code, seat.token] = Player(seat, peer)
        peer.players.add(player)
        if welcome:
            peer.send(player.welcome())

        def on_update(update: RawUpdate) -> None:
            player.send_update(update)
            if update.table.result:
                self._leave(player)

        def on_close(why: GamenightError | None) -> None:
            self._forget(player)
            if why:
                peer.send({"type": "error", "message": str(why)})

        seat.set_listener(on_update, on_close)
        return player

    def _leave(self, player: Player) -> None:
        """Leave, also after a game, so that nobody waits for a rematch that cannot be asked."""
        self._forget(player)
        player.seat.remove_listener()
        player.seat.leave_nowait()

    def _forget(self, player: Player) -> None:
        player.peer.players.discard(player)
        key = player.seat.code, player.seat.token
        if self._players.get(key) is player:
            del self._players[key]


async def _look_up(peer: Peer, game_id: str) -> tuple[str, list[str]]:
    """An unfinished game's code, and the names at its table."""
    with suppress(Invalid, NotFound):
        table = (await peer.requester.peek(game_id)).table
        if table.game == TicTacToe.name and not table.result:
            return table.code, [name_key(player.name) for player in table.players]
    raise NotFound(f"Session with ID - {game_id} does not exist!")


def _read(text: bytes) -> Any:
    try:
        return _decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise Invalid(f"That frame cannot be read: {error!s:.200}.") from None


def _check_room(peer: Peer) -> None:
    if len(peer.players) >= MAX_GAMES:
        raise LimitExceeded(f"One connection can be in {MAX_GAMES} games at most.")


def _cells(update: RawUpdate) -> list[str | None]:
    return (
        update.view["cells"] if update.view else []
    )  # a table whose rules have failed has no view


def _turn(update: RawUpdate) -> str:
    turn: int = update.view["turn"]
    return MARKS[turn]
