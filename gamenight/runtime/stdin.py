"""Standard input, a line at a time, on the asyncio loop."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable


def read_lines(on_line: Callable[[str], None], on_end: Callable[[], None] = lambda: None) -> None:
    """Call `on_line` for each line. A thread reads, which works for any input on any system."""
    loop = asyncio.get_running_loop()

    def read() -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            if sys.stdin is not None:
                # Not through sys.stdin, whose lock this thread would still hold at exit.
                with contextlib.suppress(OSError), open(os.dup(0), errors="replace") as lines:
                    for line in lines:
                        loop.call_soon_threadsafe(on_line, line.rstrip("\n"))
            loop.call_soon_threadsafe(on_end)

    threading.Thread(target=read, daemon=True).start()
