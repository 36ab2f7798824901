"""This process's own terminal: with its keys read one by one, or as plain pipes."""

import asyncio
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from prompt_toolkit.input import create_input
from prompt_toolkit.input.ansi_escape_sequences import REVERSE_ANSI_SEQUENCES
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import create_output
from prompt_toolkit.utils import is_dumb_terminal

from gamenight.rules.text import Screen

from ..shell.ansi_terminal import MIN_COLUMNS, MIN_ROWS, AnsiTerminal

SIZE_POLL_S = 0.2  # Windows has no signal for a resize


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and not is_dumb_terminal()


def has_room_for_a_screen() -> bool:
    columns, rows = shutil.get_terminal_size()
    return is_interactive() and columns >= MIN_COLUMNS and rows >= MIN_ROWS


class PipeTerminal:
    """Standard input and output, as plain lines."""

    can_redraw = is_fixed = False
    wants_lines = True
    height = 24

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._footer: list[str] = []

    def show(self, lines: list[str], status: list[str], prompt: str) -> None:
        footer = status or ([prompt.rstrip()] if prompt else [])
        if lines or (footer and footer != self._footer):
            click.echo("\n".join(lines + footer), color=self.screen.colour)
        self._footer = footer

    def bell(self) -> None:
        pass


class LocalTerminal(AnsiTerminal):
    """An interactive terminal. prompt_toolkit deals with the operating system."""

    def __init__(self, screen: Screen, wants_lines: bool = False) -> None:
        super().__init__(self._send)
        self.screen, self.can_redraw, self.wants_lines = screen, True, wants_lines
        self._output = create_output()
        self._size = (0, 0)

    @contextmanager
    def reading(self, on_line: Callable[[str], None]) -> Iterator[None]:
        """Read keys and follow the window's size for the block, and then restore the terminal."""
        keyboard, loop = create_input(), asyncio.get_running_loop()

        def read() -> None:
            for press in keyboard.read_keys():
                named = isinstance(press.key, Keys) and REVERSE_ANSI_SEQUENCES.get(press.key)
                for line in self.feed((press.data or named or "").encode(errors="replace")):
                    on_line(line)
            if keyboard.closed:
                self.on_hang_up()

        old = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(self.on_hang_up))
        self._follow_size()
        try:
            with keyboard.raw_mode(), keyboard.attach(read):
                yield
        finally:
            self._poll.cancel()
            self.show([], [], "")
            signal.signal(signal.SIGTERM, old)

    def _follow_size(self) -> None:
        rows, columns = self._output.get_size()
        if (columns, rows) != self._size:
            self._size = columns, rows
            self.resize(columns, rows)
        self._poll = asyncio.get_running_loop().call_later(SIZE_POLL_S, self._follow_size)

    def _send(self, text: str) -> None:
        self._output.write_raw(text)
        self._output.flush()
