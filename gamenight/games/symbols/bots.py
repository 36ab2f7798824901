"""Match Symbols bots."""

from collections.abc import Sequence

from gamenight import Bot

from .rules import Event, Grid, Open, Opened


class Perfect(Bot[Open, Grid, Event]):
    """Remembers every cell that it was shown."""

    def __init__(self) -> None:
        self.known: dict[str, int] = {}

    def on_event(self, event: Event) -> None:
        if isinstance(event, Opened):
            self.known[event.cell] = event.symbol

    def move(self, view: Grid, moves: Sequence[Open]) -> Open:
        closed = [move.cells[0] for move in moves]
        known = {cell: self.known[cell] for cell in closed if cell in self.known}
        if len(view.showing) == 1:
            wanted = {view.symbols[view.showing[0]]}
        else:
            symbols = list(known.values())
            wanted = {symbol for symbol in symbols if symbols.count(symbol) == 2}
        sure = [cell for cell, symbol in known.items() if symbol in wanted]
        unseen = [cell for cell in closed if cell not in known]
        return Open((self.random.choice(sure or unseen or closed),))

    def pause_s(self, view: Grid) -> float:
        # Its next cell closes a missed pair, which people want to memorise first.
        return 2.5 if len(view.showing) == 2 else 1.2


class Forgetful(Perfect):
    """Forgets each known cell with a chance of 15% whenever a cell is opened."""

    def on_event(self, event: Event) -> None:
        if isinstance(event, Opened):
            self.known = {
                cell: symbol for cell, symbol in self.known.items() if self.random.random() > 0.15
            }
        super().on_event(event)
