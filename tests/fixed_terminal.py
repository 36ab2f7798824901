"""A fixed screen on a server in this process, as pyte renders it."""

import asyncio
import re
import time

from harness import PATIENCE_S
from terminal_window import Emulator

from gamenight.gateways.shell.ansi_terminal import AnsiTerminal
from gamenight.gateways.shell.shell import Shell

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
PAGE_UP, PAGE_DOWN = "\x1b[5~", "\x1b[6~"


class FixedTerminal:
    def __init__(self, cluster, name="", columns=80, rows=24):
        self.screen = Emulator(columns, rows)
        self.written = ""
        self.terminal = AnsiTerminal(self._write)
        self.terminal.identify("xterm")
        self.terminal.resize(columns, rows)
        self.terminal.can_redraw = True
        self.shell = Shell(cluster.gateway.requester_for("192.0.2.1"), self.terminal)
        self.shell.take_keys_from(self.terminal)
        self.running = asyncio.create_task(self.shell.run())
        self.type(name and f"{name}\r")

    @property
    def code(self):
        return self.shell.session.feed.code

    def type(self, keys):
        for line in self.terminal.feed(keys.encode()):
            self.shell.type(line)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.terminal.resize(columns, rows)

    async def ask(self, keys, pattern):
        self.type(keys)
        return await self.shows(pattern)

    async def shows(self, pattern):
        give_up_at = time.monotonic() + PATIENCE_S
        while not re.search(pattern, text := self.screen.text()):
            assert time.monotonic() < give_up_at, f"no {pattern!r} in:\n{text}"
            await asyncio.sleep(0.005)
        return text

    def _write(self, text):
        self.written += text
        self.screen.feed(text.encode())
