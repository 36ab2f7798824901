"""The rules of tic-tac-toe. Seat 0 is X; cells are 0-8, row by row."""

from collections.abc import Sequence

from msgspec import Struct

from gamenight import Context, Game, IllegalMove, Result, Tagged

Line = tuple[int, int, int]

MARKS = "XO"
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Options(Struct, frozen=True):
    pass


class Board(Struct):
    """Both the state and the view: nothing is hidden."""

    cells: list[str | None]
    turn: int = 0
    line: tuple[int, ...] = ()  # the winner's three cells


class Mark(Tagged, tag="mark", frozen=True):
    cell: int


class Marked(Tagged, tag="marked", frozen=True):
    seat: int
    cell: int


_MOVES = [Mark(cell) for cell in range(9)]
_LINES_THROUGH = [[line for line in LINES if cell in line] for cell in range(9)]


def three_in_a_row(cells: Sequence[str | None], lines: Sequence[Line] = LINES) -> tuple[int, ...]:
    for a, b, c in lines:
        if cells[a] and cells[a] == cells[b] == cells[c]:
            return a, b, c
    return ()


class Rules(Game[Options, Board, Mark, Board, Marked]):
    name = "tictactoe"
    title = "Tic-tac-toe"
    summary = "three in a row"
    menu_icon = "⭕"
    rules = (
        "Two players take turns to mark a free cell, X first. Three of your marks in a row, "
        "across, down or diagonally, win. A full board without one is a draw."
    )
    opens_early = True  # X may move while waiting for O

    def setup(self, table: Context[Options]) -> Board:
        return Board([None] * 9)

    def apply(self, state: Board, seat: int, action: Mark, table: Context[Options]) -> None:
        if not 0 <= action.cell < 9:
            raise IllegalMove("There is no such cell.")
        if owner := state.cells[action.cell]:
            raise IllegalMove(f"That cell already has an {owner}.")
        state.cells[action.cell] = MARKS[seat]
        state.line = three_in_a_row(state.cells, _LINES_THROUGH[action.cell])
        state.turn = 1 - seat
        table.emit(Marked(seat, action.cell))

    def view(self, state: Board, seat: int | None) -> Board:
        return state

    def waiting_on(self, state: Board) -> list[int]:
        return [state.turn]

    def moves(self, state: Board, seat: int) -> list[Mark]:
        return [move for move in _MOVES if not state.cells[move.cell]]

    def result(self, state: Board) -> Result | None:
        if state.line:
            return Result([1 - state.turn], [], "three in a row")
        if None not in state.cells:
            return Result([], [], "the board is full")
        return None
