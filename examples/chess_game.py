"""Chess, with a clock for each player, resigning and agreed draws.

pip install chess
gamenight serve --load chess_game.py
"""

import chess
from msgspec import Struct

from gamenight import Game, IllegalMove, InvalidMove, RandomBot, Result, Tagged, Text


class Options(Struct, frozen=True):
    pass


class Position(Struct):
    fen: str = chess.STARTING_FEN
    earlier: list[str] = []  # the positions that could still be repeated


class Play(Tagged, frozen=True):
    move: str  # as in e2e4 or Nf3


class Played(Tagged, frozen=True):
    seat: int
    san: str


class ChessText(Text[Play, Position, Played]):
    help = "Type a move, as in e4, Nf3 or e7e8q."

    def parse(self, line, view, scene):
        if not line:
            raise InvalidMove(self.help)
        return Play(line)

    def draw(self, view, scene):
        rows = [f"{8 - n}  {row}" for n, row in enumerate(str(chess.Board(view.fen)).split("\n"))]
        return "\n".join([*rows, "   a b c d e f g h   " + f"{scene.names[0]} is White (capitals)"])

    def tell(self, event, scene):
        return f"{scene.who(event.seat)} played {event.san}."

    def prompt(self, view, scene):
        return "type a move, as in e4" if scene.moves else ""


class Chess(Game[Options, Position, Play, Position, Played]):
    name, title, menu_icon = "chess", "Chess", "♟️"
    rules = "The usual rules. A third repetition, or fifty moves without progress, is a draw."
    asset_folder = "chess_assets"
    text = ChessText()
    free_bots, bots = False, {"random": RandomBot}

    player_clocks = allows_resigning = allows_agreed_draws = True
    table_defaults = {"time": 600, "increment": 5}
    turn_clock = False

    def setup(self, table):
        return Position()

    def apply(self, state, seat, action, table):
        board = chess.Board(state.fen)
        try:
            move = board.parse_san(action.move[:10])
        except chess.AmbiguousMoveError:
            raise IllegalMove("More than one piece can go there: say which, as in Nbd2.") from None
        except ValueError:
            move = chess.Move.null()
        if not move:
            raise IllegalMove(f"That is not a legal move. {self.text.help}")
        table.emit(Played(seat, board.san(move)))
        state.earlier = [] if board.is_irreversible(move) else [*state.earlier, board.epd()]
        board.push(move)
        state.fen = board.fen()

    def view(self, state, seat):
        return state

    def waiting_on(self, state):
        return [0 if " w " in state.fen else 1]

    def moves(self, state, seat):
        return [Play(move.uci()) for move in chess.Board(state.fen).legal_moves]

    def result(self, state):
        board = chess.Board(state.fen)
        if outcome := board.outcome():
            winners = {chess.WHITE: [0], chess.BLACK: [1], None: []}[outcome.winner]
            return Result(winners, [], outcome.termination.name.lower().replace("_", " "))
        if board.is_fifty_moves():
            return Result([], [], "fifty moves without progress")
        return Result([], [], "repetition") if state.earlier.count(board.epd()) == 2 else None
