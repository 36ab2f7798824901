"""One table on a fixed screen, for `gamenight watch`."""

from functools import partial

from gamenight.client.update import RawUpdate
from gamenight.rules.text import Arrow

from ..shell.display import Display, Terminal
from ..shell.panel import LiveTable, Panel


class WatchScreen:
    """Presents a table to a spectator who has no shell."""

    def __init__(self, terminal: Terminal, first: RawUpdate) -> None:
        self._terminal = terminal
        self._display = Display(terminal, lambda: ("", "", " "))
        self._table = LiveTable(first)

    def show(self, update: RawUpdate) -> None:
        self._table = LiveTable(update)
        narrator = self._table.narrator(self._terminal)
        for event in narrator.events():
            self._display.animate(partial(narrator.frames, event))
            self._display.print(narrator.tell(event))
        self._display.refresh()

    def finish(self) -> None:
        """Leave the board and any result behind, on the terminal's own screen."""
        narrator = self._table.narrator(self._terminal)
        self._display.print(narrator.board())
        result = narrator.table.result
        self._display.print(narrator.ending(result) if result else narrator.whose_turn())
        self._display.finish()

    def panel(self, typed: str) -> Panel:
        narrator = self._table.narrator(self._terminal)
        status = narrator.scene.paint(narrator.whose_turn() + narrator.clocks(), "cyan")
        return self._table.panel(narrator, "Ctrl-C stops", status, self._display.frame)

    def on_arrow(self, arrow: Arrow, typed: str) -> None:
        pass

    def redraw(self) -> None:
        self._display.refresh()
