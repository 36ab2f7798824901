"""The tic-tac-toe websocket protocol: frames become requests, and a seat's updates frames."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import msgspec

from gamenight import errors
from gamenight.access.caller import SERVER
from gamenight.client.requester import Requester
from gamenight.client.subscription import SeatSubscription
from gamenight.client.update import RawUpdate
from gamenight.core.codes import TOKEN_CHARS, new_id, new_token, read_token
from gamenight.core.model import Tagged
from gamenight.core.sanitize import look_alike
from gamenight.games.tictactoe import Mark, TicTacToe
from gamenight.games.tictactoe.rules import MARKS
from gamenight.protocol.base import Error, Message
from gamenight.protocol.commands import AddBot, Move
from gamenight.protocol.table import Join, SeatCommand, decoded

from ...common.gateway import Gateway
from ..ws.connection import WebSocket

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


class Player:
    """A seat, and the state that its client was last sent."""

    def __init__(self, seat: SeatSubscription, send: Callable[[Frame], None]) -> None:
        self.seat = seat
        self._send = send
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
        send, cells, result = self._send, _cells(update), update.table.result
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
        is_early = error.code == errors.IllegalMove.code and update.seat not in update.waiting_on
        message = "Not your turn" if is_early and not update.table.result else error.message
        self._send({"type": "error", "message": message, "game_state": _cells(update)})


# By table code and token. A gateway's sockets share one, since a move may come on any of them.
Players = dict[tuple[str, str], Player]


class TicTacToeSocket(WebSocket):
    max_message_bytes = 2**16
    takes_pong = False  # a client may not read its socket while its player thinks
    drain_timeout = 60.0  # a move counts even if its connection is cut right behind it

    def __init__(self, gateway: Gateway, requester: Requester, players: Players) -> None:
        super().__init__(gateway, requester)
        self._requester = requester
        self._players = players
        self._own_players: set[Player] = set()  # those whose updates come on this socket

    def on_message(self, message: bytes) -> None:
        self.pause_dispatch()
        try:
            request = _read(message)
            if isinstance(request, PlayMove) and (
                player := self._players.get((request.game_id, request.player_id))
            ):
                self._move(player, request.index, self.resume_dispatch)  # faster than a task
            else:
                self.run_task(self._answer(request))
        except errors.GamenightError as error:
            self._send_error(error)
            self.resume_dispatch()

    def on_rate_limited(self, why: errors.LimitExceeded) -> None:
        self._send_error(why)

    def on_close(self) -> None:
        for player in list(self._own_players):
            self._leave(player)

    async def _answer(self, request: object) -> None:
        try:
            match request:
                case PlayMove() as move:
                    answered = asyncio.Event()
                    self._move(await self._find(move), move.index, answered.set)
                    await answered.wait()
                case JoinGame(game_id):
                    await self._join(game_id)
                case NewGame():
                    await self._create(bot=None)
                case Ai():
                    await self._create(bot="perfect")
                case Connect():
                    self.send({"type": "connect"})
        except errors.GamenightError as error:
            self._send_error(error)

    async def _create(self, bot: str | None) -> None:
        self._check_game_limit()
        seat = await self._requester.named("Player X").create(TicTacToe.name, OPTIONS, listed=True)
        if bot:
            try:
                await seat.call(self._requester.caller, AddBot(bot))
            except BaseException:
                seat.leave_nowait()
                raise
        self._add_player(seat, welcome=True)

    async def _join(self, game_id: str) -> None:
        self._check_game_limit()
        code, taken = await self._look_up(game_id)
        name = "Player O2" if any(look_alike("Player O", each) for each in taken) else "Player O"
        try:
            seat = await self._requester.open_seat(code, Join(new_id(), new_token(), name))
        except errors.Conflict:
            raise errors.Conflict("Game session full!") from None
        self._add_player(seat, welcome=True)

    def _move(self, player: Player, index: int, on_done: Callable[[], None]) -> None:
        self._gateway.access.check_token(self._address, player.seat.token)

        # A callback, so that an error carries the board on which the engine refused the move.
        def on_reply(reply: Message) -> None:
            if isinstance(reply, Error):
                player.send_error(reply)
            on_done()

        command = SeatCommand(new_id(), player.seat.token, Move(Mark(index)))
        self._requester.connection.send(SERVER, command, on_reply, player.seat.code)

    async def _find(self, move: PlayMove) -> Player:
        """Find a move's player. A seat with no connection here, as after a restart, is retaken."""
        code, _ = await self._look_up(move.game_id)
        token = read_token(move.player_id) or "?" * TOKEN_CHARS
        if player := self._players.get((code, token)):
            return player
        self._check_game_limit()
        try:
            seat = await self._requester.open_seat(code, Join(new_id(), token))
        except errors.Forbidden:
            raise errors.Forbidden("That player_id has no seat in this game.") from None
        return self._add_player(seat, welcome=False)

    def _add_player(self, seat: SeatSubscription, welcome: bool) -> Player:
        player = self._players[seat.code, seat.token] = Player(seat, self.send)
        self._own_players.add(player)
        if welcome:
            self.send(player.welcome())

        def on_update(update: RawUpdate) -> None:
            player.send_update(update)
            if update.table.result:
                self._leave(player)

        def on_close(why: errors.GamenightError | None) -> None:
            self._forget(player)
            if why:
                self._send_error(why)

        seat.set_listener(on_update, on_close)
        return player

    def _leave(self, player: Player) -> None:
        """Leave the table, even after a game, since this protocol cannot ask for a rematch."""
        self._forget(player)
        player.seat.remove_listener()
        player.seat.leave_nowait()

    def _forget(self, player: Player) -> None:
        self._own_players.discard(player)
        key = player.seat.code, player.seat.token
        if self._players.get(key) is player:
            del self._players[key]

    async def _look_up(self, game_id: str) -> tuple[str, list[str]]:
        """An unfinished game's code, and the names at its table."""
        with suppress(errors.Invalid, errors.NotFound):
            table = (await self._requester.peek(game_id)).table
            if table.game == TicTacToe.name and not table.result:
                return table.code, [player.name for player in table.players]
        raise errors.NotFound(f"Session with ID - {game_id} does not exist!")

    def _check_game_limit(self) -> None:
        if len(self._own_players) >= MAX_GAMES:
            raise errors.LimitExceeded(f"One connection can be in {MAX_GAMES} games at most.")

    def _send_error(self, error: errors.GamenightError) -> None:
        self.send({"type": "error", "message": str(error)})


def _read(text: bytes) -> Any:
    try:
        return _decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise errors.Invalid(f"That frame cannot be read: {error!s:.200}.") from None


def _cells(update: RawUpdate) -> list[str | None]:
    # A table whose rules have failed has no view.
    return view["cells"] if (view := decoded(update.view)) else []


def _turn(update: RawUpdate) -> str:
    turn: int = decoded(update.view)["turn"]
    return MARKS[turn]
