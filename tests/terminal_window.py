"""A terminal emulator, and real programs that run in one."""

import asyncio
import contextlib
import os
import pty
import re
import signal
import subprocess
import termios
import time

import pyte
from harness import PATIENCE_S, environment

ALTERNATE_SCREEN = 1049


class Emulator(pyte.Screen):
    """pyte, with the alternate screen that it lacks."""

    def __init__(self, columns=80, rows=24):
        super().__init__(columns, rows)
        self.feed = pyte.ByteStream(self).feed
        self._main = None

    @property
    def is_alternate(self):
        return self._main is not None

    def set_mode(self, *modes, **flags):
        if ALTERNATE_SCREEN in modes:
            self._main = dict(self.buffer), self.cursor.x, self.cursor.y
            self.buffer.clear()
        super().set_mode(*modes, **flags)

    def reset_mode(self, *modes, **flags):
        if ALTERNATE_SCREEN in modes and self._main:
            (rows, self.cursor.x, self.cursor.y), self._main = self._main, None
            self.buffer.clear()
            self.buffer.update(rows)
        super().reset_mode(*modes, **flags)

    def text(self):
        # `display` fails where half of a wide character has been overwritten.
        cells = (self.buffer[y] for y in range(self.lines))
        rows = ("".join(row[x].data for x in range(self.columns)) for row in cells)
        return "\n".join(row.rstrip() for row in rows).rstrip()


class Window:
    """A program on a pseudo-terminal."""

    def __init__(self, master, program, screen):
        self.master, self.program, self.screen = master, program, screen

    def type(self, keys):
        os.write(self.master, keys.encode())

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        termios.tcsetwinsize(self.master, (rows, columns))
        self.program.send_signal(signal.SIGWINCH)

    async def shows(self, pattern):
        give_up_at = time.monotonic() + PATIENCE_S
        while not re.search(pattern, text := self.screen.text()):
            assert time.monotonic() < give_up_at, f"no {pattern!r} in:\n{text}"
            await self._read()
        return text

    async def ended(self):
        async with asyncio.timeout(PATIENCE_S):
            while self.program.poll() is None:
                await self._read()
        await self._read()
        return self.program.returncode

    async def _read(self):
        try:
            self.screen.feed(os.read(self.master, 65536))
        except BlockingIOError:
            await asyncio.sleep(0.01)


@contextlib.contextmanager
def window(command, rows=24, **variables):
    master, slave = pty.openpty()
    os.set_blocking(master, False)
    termios.tcsetwinsize(master, (rows, 80))
    settings = environment(**{"TERM": "xterm", "LANG": "C.UTF-8"} | variables)
    for size in ("COLUMNS", "LINES"):
        settings.pop(size, None)
    with subprocess.Popen(
        command, stdin=slave, stdout=slave, stderr=slave, env=settings, start_new_session=True
    ) as program:
        try:
            yield Window(master, program, Emulator(80, rows))
        finally:
            program.kill()
            os.close(master), os.close(slave)
