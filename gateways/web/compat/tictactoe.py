"""The tic-tac-toe websocket protocol: frames become requests, and a seat's updates frames."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

from gamenight.access.checks import vet_held
from gamenight.client import Client, Seat, Update
from gamenight.core.codes import TOKEN_CHARS, new_id, new_token, read_code, read_token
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
from gamenight.protocol import addresses
from gamenight.protocol.base import Error, Message
from gamenight.protocol.commands import Move
from gamenight.protocol.table import Command, Join, TableUpdate, Watch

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
    players: set["Player"] = field(default_factory=set)


class Player:
    """A held seat, and what its client has been told."""

    def __init__(self, seat: Seat, peer: Peer) -> None:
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

    def tell(self, update: Update) -> None:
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

    def refuse(self, error: Error) -> None:
        update = self.seat.latest
        is_early = error.code == IllegalMove.code and update.seat not in update.waiting_on
        message = "Not your turn" if is_early and not update.table.result else error.message
        self.peer.send({"type": "error", "message": message, "game_state": _cells(update)})


class Adapter:
    """Serves all of a gateway's connections, since a move may come on any of them."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._bus = client._bus
        self._players: dict[tuple[str, str], Player] = {}  # by table code and token

    def on_message(
        self, peer: Peer, text: bytes, then: Callable[[], None]
    ) -> Coroutine[Any, Any, None] | None:
        """Returns the work that is left to do; or else sees to it, and calls `then`."""
        try:
            request = _read(text)
            if isinstance(request, PlayMove) and (
                player := self._players.get((request.game_id, request.player_id))
            ):
                self._move(player, request.index, then)
                return None
        except GamenightError as error:
            peer.send({"type": "error", "message": str(error)})
            then()
            return None
        return self._carry_out(peer, request)

    def on_close(self, peer: Peer) -> None:
        for player in list(peer.players):
            self._leave(player)

    async def _carry_out(self, peer: Peer, request: object) -> None:
        try:
            match request:
                case PlayMove() as move:
                    answered = asyncio.Event()
                    self._move(await self._find(peer, move), move.index, answered.set)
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
        seat = await self._client.create(TicTacToe.name, "Player X", OPTIONS)
        if bot:
            try:
                await seat.add_bot(bot)
            except BaseException:
                seat._abandon()
                raise
        self._seat(peer, seat, welcome=True)

    async def _join(self, peer: Peer, game_id: str) -> None:
        _check_room(peer)
        code, taken = await self._look_up(game_id)
        name = "Player O2" if name_key("Player O") in taken else "Player O"
        try:
            seat = await Seat(self._bus, code, Join(new_id(), new_token(), name))._open()
        except Conflict:
            raise Conflict("Game session full!") from None
        self._seat(peer, seat, welcome=True)

    def _move(self, player: Player, index: int, then: Callable[[], None]) -> None:
        vet_held(player.seat.token)

        # A callback, so that a refusal is worded by the board that the engine refused it on.
        def on_reply(reply: Message) -> None:
            if isinstance(reply, Error):
                player.refuse(reply)
            then()

        command = Command(new_id(), player.seat.token, Move(Mark(index)))
        self._bus.requests.send(addresses.TABLE + player.seat.code, command, on_reply)

    async def _find(self, peer: Peer, move: PlayMove) -> Player:
        """A seat that no connection here holds, as after a restart, goes to the one that moves."""
        code, _ = await self._look_up(move.game_id)
        token = read_token(move.player_id) or "?" * TOKEN_CHARS
        if player := self._players.get((code, token)):
            return player
        _check_room(peer)
        try:
            seat = await Seat(self._bus, code, Join(new_id(), token))._open()
        except Forbidden:
            raise Forbidden("That player_id has no seat in this game.") from None
        return self._seat(peer, seat, welcome=False)

    async def _look_up(self, game_id: str) -> tuple[str, list[str]]:
        """An unfinished game's code, and the names at its table."""
        try:
            code = read_code(game_id)
            table = (await self._bus.request(addresses.TABLE + code, Watch(), TableUpdate)).table
        except (Invalid, NotFound):
            table = None
        if table is None or table.game != TicTacToe.name or table.result:
            raise NotFound(f"Session with ID - {game_id} does not exist!")
        return table.code, [name_key(player.name) for player in table.players]

    def _seat(self, peer: Peer, seat: Seat, welcome: bool) -> Player:
        player = self._players[seat.code, seat.token] = Player(seat, peer)
        peer.players.add(player)
        if welcome:
            peer.send(player.welcome())

        def on_update(update: Update) -> None:
            player.tell(update)
            if update.table.result:
                self._leave(player)

        def on_close(why: GamenightError | None) -> None:
            self._forget(player)
            if why:
                peer.send({"type": "error", "message": str(why)})

        seat._listen(on_update, on_close)
        return player

    def _leave(self, player: Player) -> None:
        """Also after a game, so that nobody waits for a rematch that this protocol cannot ask."""
        self._forget(player)
        player.seat._mute()
        player.seat._abandon()

    def _forget(self, player: Player) -> None:
        player.peer.players.discard(player)
        key = player.seat.code, player.seat.token
        if self._players.get(key) is player:
            del self._players[key]


def _read(text: bytes) -> Any:
    try:
        return _decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise Invalid(f"That frame cannot be read: {error!s:.200}.") from None


def _check_room(peer: Peer) -> None:
    if len(peer.players) >= MAX_GAMES:
        raise LimitExceeded(f"One connection can be in {MAX_GAMES} games at most.")


# These read the view as it came: making a `Board` of it would be paid twice for every move.


def _cells(update: Update) -> list[str | None]:
    view = update._delta.view
    return view["cells"] if view else []  # a table whose rules have failed has no view


def _turn(update: Update) -> str:
    turn: int = update._delta.view["turn"]
    return MARKS[turn]
