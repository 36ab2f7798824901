"""Draws whole screens with prompt_toolkit's renderer, which sends only the cells that changed."""

import io
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby

from prompt_toolkit.application import Application
from prompt_toolkit.application.current import set_app
from prompt_toolkit.data_structures import Point, Size
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text
from prompt_toolkit.input import DummyInput
from prompt_toolkit.layout import Layout, UIContent, UIControl, Window
from prompt_toolkit.output import ColorDepth, DummyOutput
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.renderer import Renderer
from prompt_toolkit.styles import Style


class Canvas(UIControl):
    """A terminal's alternate screen, from now until `close`."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._size = Size(0, 0)
        self._rows: list[str] = []
        self._cursor = 0
        self._unsent = io.StringIO()
        self._output = _Output(self._unsent, lambda: self._size, enable_cpr=False)
        self._renderer = Renderer(Style([]), self._output)
        self._layout = Layout(Window(self))
        self._output.enter_alternate_screen()
        self._send()

    def draw(self, rows: list[str], columns: int, cursor: int) -> None:
        """Fill the screen with rows. The cursor is on the last, after so many characters."""
        if (size := Size(len(rows), columns)) != self._size:
            self._size = size
            self.clear()
        if (rows, cursor) != (self._rows, self._cursor):
            self._rows, self._cursor = rows, cursor
            application = _application()
            application.layout = self._layout
            with set_app(application):
                self._renderer.render(application, self._layout)
            self._send()

    def clear(self) -> None:
        """Have the next `draw` start afresh."""
        self._rows = []
        self._renderer.reset()
        self._output.erase_screen()
        self._output.cursor_goto(1, 1)

    def close(self) -> None:
        self._output.erase_screen()  # for a terminal that has only one screen
        self._output.cursor_goto(1, 1)
        self._output.quit_alternate_screen()
        self._send()

    def preferred_height(self, *_: object) -> int:
        return len(self._rows)

    def create_content(self, width: int, height: int) -> UIContent:
        rows = [*self._rows[:-1], f"{self._rows[-1]} "]  # a cell for the cursor
        cursor = Point(self._cursor, len(rows) - 1)
        return UIContent(lambda number: _fragments(rows[number]), len(rows), cursor)

    def _send(self) -> None:
        self._output.flush()
        self._write(self._unsent.getvalue())
        self._unsent.seek(0)
        self._unsent.truncate()


class _Output(Vt100_Output):
    def enable_bracketed_paste(self) -> None:
        """Leave it off, since a connection that is cut could not turn it off again."""


@cache
def _application() -> Application[None]:
    """The renderer takes settings from an application. One is large, so all share this one."""
    return Application(
        input=DummyInput(), output=DummyOutput(), color_depth=ColorDepth.ANSI_COLORS_ONLY
    )


@lru_cache(maxsize=4096)
def _fragments(row: str) -> StyleAndTextTuples:
    runs = groupby(to_formatted_text(ANSI(row)), key=lambda fragment: fragment[0])
    return [(style, "".join(fragment[1] for fragment in run)) for style, run in runs]
