"""A terminal that sends its keys as bytes and is drawn on with ANSI escape codes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast, get_args

import wcwidth

from gamenight.rules.text import Arrow, Screen

from .fixed_screen import FixedScreen
from .line_editor import Key, LineEditor
from .panel import PanelSource

NO_TERMINAL = re.compile(r"dumb|unknown|network|^$")
_NO_UNICODE = re.compile(r"ansi|vt\d|vtnt|cygwin")  # Windows telnet says "ansi"

# Of a fixed screen. A smaller window gets lines, and a larger one is not filled.
MIN_COLUMNS, MIN_ROWS = 30, 12
MAX_COLUMNS, MAX_ROWS = 200, 80
LINES_CARRIED_OVER = 5  # from one mode to the other


class AnsiTerminal:
    """Shows a shell on a fixed screen if it can, and else as lines above the one being typed.

    Until `can_redraw` is set, it echoes nothing and prints plainly.
    """

    def __init__(self, write: Callable[[str], None]) -> None:
        self.screen = Screen()
        self.height = 24
        self.can_redraw = False  # the client leaves echoing to us, and obeys escape codes
        self.wants_lines = False
        self.editor = LineEditor()
        self.on_prompt: Callable[[], None] = lambda: None
        self.on_hang_up: Callable[[], None] = lambda: None
        self._write = write
        self._columns = 0
        self._source: PanelSource | None = None
        self._fixed: FixedScreen | None = None
        self._last_lines: list[str] = []
        self._status: list[str] = []
        self._prompt = ""  # that the cursor is behind, if any
        self._is_fresh = True  # whether the cursor is at the start of an empty row

    @property
    def is_fixed(self) -> bool:
        fits = self._columns >= MIN_COLUMNS and self.height >= MIN_ROWS
        return fits and self.can_redraw and not self.wants_lines

    def attach(self, source: PanelSource) -> None:
        """Begin to show a source. Before this, what is typed is a secret, and is not echoed."""
        self._source = source

    def identify(self, terminal_type: str) -> None:
        """Use colour, and Unicode if a terminal of this type has it."""
        unicode = not _NO_UNICODE.match(terminal_type.lower())
        self.screen = replace(self.screen, colour=True, unicode=unicode)

    def resize(self, columns: int, rows: int) -> None:
        """Take the window's size, which is 0 by 0 if the client does not know it."""
        self.screen = replace(self.screen, width=max(MIN_COLUMNS, min(columns or 80, 80)))
        self._columns, self.height = min(columns, MAX_COLUMNS), min(rows or 24, MAX_ROWS)
        self._refresh()

    # Input

    def feed(self, data: bytes) -> Iterator[str]:
        """Act on keys, and yield the lines that they enter."""
        self._choose_mode()
        for typed in self.editor.feed(data):
            if isinstance(typed, Key):
                yield from self._press(typed)
            elif self._enter(typed):
                yield typed
        if self._fixed:
            self._fixed.refresh()
        elif data and self.can_redraw and not self._is_fresh:
            self._write("\r" + self._input_row())

    def _enter(self, line: str) -> bool:
        if self._fixed:
            return self._fixed.enter(line)
        if self.can_redraw and self._source:
            self._write(f"{self._erase()}{self._prompt or '> '}{line}\r\n")
            self._status = []
        self._is_fresh, self._last_lines = True, []
        return True

    def _press(self, key: Key) -> Iterator[str]:
        if key is Key.HANG_UP:
            self.on_hang_up()
        elif not (self._fixed and self._source):
            self.editor.press(key)
        elif key is Key.REDRAW:
            self._fixed.clear()
        elif not self._fixed.scroll(key) and key.value in get_args(Arrow):
            line = self._source.on_arrow(cast(Arrow, key.value), self.editor.line)
            if line is None:
                self.editor.press(key)
            elif line.endswith("\n"):
                self.editor.clear()
                yield line.strip()
            else:
                self.editor.propose(line)

    # Output

    def show(self, lines: list[str], status: list[str], prompt: str) -> None:
        if not prompt:
            self._source = None
            if self._fixed:  # the last words must outlast it
                self._fixed.close()
                self._fixed, lines = None, lines or self._last_lines
        self._choose_mode()
        self._last_lines = lines[-LINES_CARRIED_OVER:] or self._last_lines
        if self._fixed:
            self._prompt = prompt
            self._fixed.show(lines, prompt)
        else:
            self._print(lines, status, prompt)

    def bell(self) -> None:
        if self.can_redraw:
            self._write("\a")

    def _refresh(self) -> None:
        self._choose_mode()
        if self._fixed:
            self._fixed.refresh()

    def _choose_mode(self) -> None:
        """Open or close the fixed screen, if the window or the user's wish has changed."""
        if not self._source or self.is_fixed == bool(self._fixed):
            return
        if self._fixed:
            self._fixed.close()
            self._fixed = None
        else:
            self._write(self._erase())
            self._status = []
            self._fixed = FixedScreen(self._write, self._source, self.editor, self._window)
            self._fixed.show(self._last_lines, self._prompt)
        self._source.redraw()

    def _window(self) -> tuple[Screen, int, int]:
        return self.screen, max(self._columns, MIN_COLUMNS), max(self.height, MIN_ROWS)

    def _print(self, lines: list[str], status: list[str], prompt: str) -> None:
        if self.can_redraw:
            lead = self._erase()
        elif self._is_fresh:
            lead = ""
        elif lines or (status, prompt) != (self._status, self._prompt):
            lead = "\r\n"
        else:
            return
        self._status, self._prompt, self._is_fresh = status, prompt, not prompt
        text = "".join(f"{line}\r\n" for line in lines + status)
        self._write(lead + text + (self._input_row() if self.can_redraw and prompt else prompt))
        if prompt:
            self.on_prompt()

    def _erase(self) -> str:
        """The escape codes that take the status and the half-typed line off the screen."""
        if self._is_fresh:
            return ""
        self._is_fresh = True
        return "\r\x1b[K" + "\x1b[A\x1b[K" * len(self._status)

    def _input_row(self) -> str:
        before, after = self.editor.visible(self.screen.width - len(self._prompt) - 1)
        back = f"\x1b[{wcwidth.width(after)}D" if after else ""
        return f"{self._prompt}{before}{after}\x1b[K{back}"
