"""Connect Four. Serve it with: gamenight serve --load connect_four.py"""

from msgspec import Struct

from gamenight import Context, Encoding, Game, IllegalMove, InvalidMove, Result, Scene, Tagged, Text

COLUMNS, ROWS = 7, 6


class Options(Struct, frozen=True):
    pass


class Board(Struct):
    columns: list[list[int]]  # the seat that owns each disc, from the bottom up
    turn: int = 0
    winner: int | None = None


class Drop(Tagged, frozen=True):
    column: int  # from 1


class Dropped(Tagged, frozen=True):
    seat: int
    column: int


def owner(board: Board, x: int, y: int) -> int | None:
    return board.columns[x][y] if 0 <= x < COLUMNS and 0 <= y < len(board.columns[x]) else None


def in_a_row(board: Board, x: int, y: int, dx: int, dy: int) -> int:
    """How many discs like this one lie next to it, in one direction."""
    alike = owner(board, x + dx, y + dy) == board.columns[x][y]
    return 1 + in_a_row(board, x + dx, y + dy, dx, dy) if alike else 0


class ConnectFourText(Text[Drop, Board, Dropped]):
    help = "Type the number of a column, 1-7."

    def parse(self, line: str, view: Board, scene: Scene) -> Drop:
        if len(line) != 1 or not line.isdecimal():
            raise InvalidMove(self.help)
        return Drop(int(line))

    def draw(self, view: Board, scene: Scene) -> str:
        discs = {None: ".", 0: scene.paint("X", "red"), 1: scene.paint("O", "yellow")}
        rows = [" ".join(discs[owner(view, x, y)] for x in range(COLUMNS)) for y in range(ROWS)]
        key = [f"{discs[seat]} {name}" for seat, name in enumerate(scene.names)]
        return "\n".join([*reversed(rows), "1 2 3 4 5 6 7   " + ", ".join(key)])

    def tell(self, event: Dropped, scene: Scene) -> str:
        return f"{scene.who(event.seat)} dropped a disc in column {event.column}."

    def prompt(self, view: Board, scene: Scene) -> str:
        return "type a column, 1-7" if scene.moves else ""


class Discs(Encoding[Drop, Board, Dropped]):
    actions = [Drop(x + 1) for x in range(COLUMNS)]

    def observe(self, view: Board) -> list[bool]:
        owners = [owner(view, x, y) for x in range(COLUMNS) for y in range(ROWS)]
        return [each == seat for seat in self.seats for each in owners]


class ConnectFour(Game[Options, Board, Drop, Board, Dropped]):
    name = "connect4"
    title = "Connect Four"
    summary = "four in a row"
    rules = "Take turns to drop a disc. Four in a row, across, up or diagonally, win."
    text = ConnectFourText()
    encoding = Discs

    def setup(self, table: Context[Options]) -> Board:
        return Board([[] for _ in range(COLUMNS)])

    def apply(self, state: Board, seat: int, action: Drop, table: Context[Options]) -> None:
        x = action.column - 1
        if not 0 <= x < COLUMNS or len(state.columns[x]) == ROWS:
            raise IllegalMove(f"There is no room in column {action.column}.")
        y = len(state.columns[x])
        state.columns[x].append(seat)
        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            if in_a_row(state, x, y, dx, dy) + in_a_row(state, x, y, -dx, -dy) >= 3:
                state.winner = seat
        state.turn = 1 - seat
        table.emit(Dropped(seat, action.column))

    def view(self, state: Board, seat: int | None) -> Board:
        return state

    def waiting_on(self, state: Board) -> list[int]:
        return [state.turn]

    def moves(self, state: Board, seat: int) -> list[Drop]:
        return [Drop(x + 1) for x, discs in enumerate(state.columns) if len(discs) < ROWS]

    def result(self, state: Board) -> Result | None:
        if state.winner is not None:
            return Result([state.winner], [], "four in a row")
        return None if self.moves(state, state.turn) else Result([], [], "the board is full")
