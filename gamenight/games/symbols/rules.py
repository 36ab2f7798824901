"""The rules of Match Symbols. Cells are named `1A`, `1B`...; symbols are numbered from 0."""

from string import ascii_uppercase
from typing import Annotated

from msgspec import Meta, Struct

from gamenight import Context, Dice, Game, IllegalMove, Result, Tagged


class Options(Struct, frozen=True):
    rows: Annotated[int, Meta(ge=1, le=9, description="rows in the grid")] = 4
    cols: Annotated[int, Meta(ge=1, le=26, description="columns in the grid")] = 6

    def __post_init__(self) -> None:
        count = self.rows * self.cols
        if count % 2 or not 4 <= count <= 52:
            raise ValueError(
                f"rows x cols must be an even number from 4 to 52, "
                f"and {self.rows} x {self.cols} is {count}"
            )


class State(Struct):
    size: Options
    symbols: dict[str, int]
    owners: dict[str, int] = {}  # the seat that matched each cell
    showing: list[str] = []  # the first cell of a turn, or the pair that was just missed
    scores: list[int] = []
    turn: int = 0


class Grid(Struct, frozen=True):
    rows: int
    cols: int
    symbols: dict[str, int]  # of the cells that are matched or showing
    owners: dict[str, int]
    showing: list[str]
    scores: list[int]
    turn: int


class Open(Tagged, tag="open", frozen=True):
    """Open one cell, or both cells of a turn at once."""

    cells: Annotated[tuple[str, ...], Meta(min_length=1, max_length=2)]


class Opened(Tagged, tag="opened", frozen=True):
    seat: int
    cell: str
    symbol: int


class Matched(Tagged, tag="matched", frozen=True):
    seat: int


class Missed(Tagged, tag="missed", frozen=True):
    seat: int


Event = Opened | Matched | Missed


def cell_names(rows: int, cols: int) -> list[list[str]]:
    return [[f"{row + 1}{col}" for col in ascii_uppercase[:cols]] for row in range(rows)]


class Rules(Game[Options, State, Open, Grid, Event]):
    name = "symbols"
    title = "Match Symbols"
    summary = "find the pairs"
    menu_icon = "🍄"
    rules = (
        "Every symbol is in the grid twice, face down. On your turn you open two cells, and "
        "everyone sees them. A pair scores 1 and you go again. Otherwise they close, once the "
        "next cell is opened, and the turn passes.\n\n"
        "The first to have more than half of the pairs wins. Half each is a tie."
    )

    def setup(self, table: Context[Options]) -> State:
        size = table.options
        cells = [cell for row in cell_names(size.rows, size.cols) for cell in row]
        symbols = [index // 2 for index in range(len(cells))]
        table.dice.shuffle(symbols)
        return State(size, dict(zip(cells, symbols, strict=True)), scores=[0, 0])

    def apply(self, state: State, seat: int, action: Open, table: Context[Options]) -> None:
        opened = _opened_this_turn(state)
        for cell in action.cells:
            if cell not in state.symbols:
                raise IllegalMove(
                    f"There is no such cell: they run from 1A to {max(state.symbols)}."
                )
            if cell in state.owners:
                raise IllegalMove(f"{cell} is already matched.")
            if cell in opened:
                raise IllegalMove(f"{cell} is already open: pick another cell.")
            opened.append(cell)
        if len(opened) > 2:
            raise IllegalMove(f"{opened[0]} is already open: pick just one more cell.")

        state.showing = opened
        for cell in action.cells:
            table.emit(Opened(seat, cell, state.symbols[cell]))
        if len(opened) < 2:
            return
        if state.symbols[opened[0]] == state.symbols[opened[1]]:
            state.owners.update(dict.fromkeys(opened, seat))
            state.scores[seat] += 1
            state.showing = []
            table.emit(Matched(seat))
        else:
            state.turn = 1 - seat
            table.emit(Missed(seat))

    def view(self, state: State, seat: int | None) -> Grid:
        seen = {cell: state.symbols[cell] for cell in (*state.owners, *state.showing)}
        size = state.size
        return Grid(
            size.rows, size.cols, seen, state.owners, state.showing, state.scores, state.turn
        )

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        closed = [cell for cell in state.symbols if cell not in (*state.owners, *state.showing)]
        symbols = [state.symbols[cell] for cell in closed]
        dice.shuffle(symbols)
        state.symbols.update(zip(closed, symbols, strict=True))

    def waiting_on(self, state: State) -> list[int]:
        return [state.turn]

    def moves(self, state: State, seat: int) -> list[Open]:
        taken = {*state.owners, *_opened_this_turn(state)}
        return [Open((cell,)) for cell in state.symbols if cell not in taken]

    def result(self, state: State) -> Result | None:
        pairs, best = len(state.symbols) // 2, max(state.scores)
        if 2 * best > pairs:
            return Result([state.scores.index(best)], state.scores, f"{best} of the {pairs} pairs")
        if sum(state.scores) == pairs:
            return Result([], state.scores, "half of the pairs each")
        return None


def _opened_this_turn(state: State) -> list[str]:
    return list(state.showing) if len(state.showing) == 1 else []
