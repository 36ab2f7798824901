"""This process's own terminal, for the shell: with line editing, or as plain pipes."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import suppress

import click
from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from gamenight.rules.text import Screen
from gamenight.runtime.stdin import read_lines

from ..shell.shell import Shell


class PipeTerminal:
    can_redraw = False
    height = 24

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._footer: list[str] = []

    async def feed(self, shell: Shell) -> None:
        """Pass lines to the shell until the input ends."""
        ended = asyncio.Event()
        read_lines(shell.type, ended.set)
        await ended.wait()

    def show(self, lines: list[str], status: list[str], prompt: str) -> None:
        footer = status or ([prompt.rstrip()] if prompt else [])
        if lines or (footer and footer != self._footer):
            click.echo("\n".join(lines + footer), color=self.screen.colour)
        self._footer = footer

    def bell(self) -> None:
        pass


class EditingTerminal:
    """A terminal with line editing. Its prompt stays open, and output is printed above it."""

    can_redraw = True

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._footer = self._prompt = ""
        self._session: PromptSession[str] = PromptSession(
            lambda: ANSI(self._footer),
            erase_when_done=True,
            complete_while_typing=False,
            reserve_space_for_menu=0,
        )

    @property
    def height(self) -> int:
        return shutil.get_terminal_size().lines

    async def feed(self, shell: Shell) -> None:
        """Pass lines to the shell until Ctrl-C or Ctrl-D."""

        def accept(buffer: Buffer) -> bool:
            self._print(self._prompt + buffer.text)
            shell.type(buffer.text)
            return False

        self._session.default_buffer.accept_handler = accept
        self._session.completer = _ShellCompleter(shell)
        with suppress(EOFError, KeyboardInterrupt):
            await self._session.prompt_async()

    def show(self, lines: list[str], status: list[str], prompt: str) -> None:
        self._footer, self._prompt = "\n".join([*status, prompt]), prompt
        if lines:
            self._print("\n".join(lines))
        self._session.app.invalidate()

    def bell(self) -> None:
        self._session.output.bell()

    def _print(self, text: str) -> None:
        if self._session.app.is_running:
            run_in_terminal(lambda: click.echo(text))
        else:
            click.echo(text)


class _ShellCompleter(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor
        for word in self._shell.completions(line):
            yield Completion(f"{word} ", -len(line.rpartition(" ")[2]))
