"""Lays out the cells that nobody has opened, in a way that agrees with those that were."""

from collections import Counter
from collections.abc import Sequence

from gamenight import Dice

from .rules import Event, Grid, Opened, Options, State, cell_names


def sample_state(view: Grid, events: Sequence[Event], dice: Dice) -> State:
    known = {event.cell: event.symbol for event in events if type(event) is Opened} | view.symbols
    cells = [cell for row in cell_names(view.rows, view.cols) for cell in row]
    shown = Counter(known.values())
    rest = [symbol for symbol in range(len(cells) // 2) for _ in range(2 - shown[symbol])]
    dice.shuffle(rest)
    symbols = {cell: known[cell] if cell in known else rest.pop() for cell in cells}
    size = Options(view.rows, view.cols)
    return State(size, symbols, view.owners, view.showing, view.scores, view.turn)
