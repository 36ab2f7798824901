"""Match Symbols in numbers, for learning environments."""

from collections.abc import Sequence

from gamenight import Encoding

from .rules import Event, Grid, Open, Opened, Options, cell_names


class SymbolsEncoding(Encoding[Open, Grid, Event]):
    """Each cell, with the symbol that was ever shown there; then the scores."""

    def __init__(self, options: Options, seats: Sequence[int]) -> None:
        super().__init__(options, seats)
        self._cells = [cell for row in cell_names(options.rows, options.cols) for cell in row]
        self._shown: dict[str, int] = {}
        self.actions = [Open((cell,)) for cell in self._cells]

    def on_event(self, event: Event) -> None:
        if isinstance(event, Opened):
            self._shown[event.cell] = event.symbol

    def observe(self, view: Grid) -> list[float]:
        pairs, known = len(self._cells) // 2, self._shown | view.symbols
        numbers: list[float] = []
        for cell in self._cells:
            numbers += [cell in view.owners, view.showing == [cell]]
            numbers += [known.get(cell) == symbol for symbol in range(pairs)]
        return numbers + [view.scores[seat] / pairs for seat in self.seats]
