"""A terminal that sends its keys as bytes and is drawn on with ANSI escape codes. No I/O."""

import re
from collections.abc import Callable
from dataclasses import replace

import wcwidth

from gamenight.rules.text import Screen

from .line_editor import LineEditor

NO_TERMINAL = re.compile(r"dumb|unknown|network|^$")
_NO_UNICODE = re.compile(r"ansi|vt\d|vtnt|cygwin")  # Windows telnet says "ansi"


class AnsiTerminal:
    """Shows a shell's output above the line being typed. Until `can_redraw`, it prints plainly."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self.screen = Screen()
        self.height = 24
        self.can_redraw = False  # the client leaves echoing to us, and obeys escape codes
        self.editor = LineEditor()
        self.on_prompt: Callable[[], None] = lambda: None
        self._write = write
        self._status: list[str] = []
        self._prompt = ""  # that the cursor is behind, if any
        self._is_fresh = True  # whether the cursor is at the start of an empty row

    def identify(self, terminal_type: str) -> None:
        """Use colour, and Unicode if a terminal of this type has it."""
        unicode = not _NO_UNICODE.match(terminal_type.lower())
        self.screen = replace(self.screen, colour=True, unicode=unicode)

    def resize(self, columns: int, rows: int) -> None:
        """Take the window's size, which is 0 by 0 if the client does not know it."""
        self.screen = replace(self.screen, width=max(30, min(columns or 80, 80)))
        self.height = rows or 24

    def echo_line(self, line: str) -> None:
        """Show that a line has been entered."""
        if self.can_redraw:
            self._write(f"{self._erase()}{self._prompt or '> '}{line}\r\n")
            self._status = []
        self._is_fresh = True

    def echo_keys(self) -> None:
        """Show the line that is being typed."""
        if self.can_redraw and not self._is_fresh:
            self._write("\r" + self._input_row())

    def show(self, lines: list[str], status: list[str], prompt: str) -> None:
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

    def bell(self) -> None:
        if self.can_redraw:
            self._write("\a")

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
