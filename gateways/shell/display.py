"""A shell's output: text, the status line and animations."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol

import wcwidth

from gamenight.rules.text import Screen

FRAME_S = 0.08
MAX_QUEUED_FRAMES = 60
MAX_PRINTED_FRAME_LINES = 60


class Terminal(Protocol):
    """What a shell needs of a terminal, whether it is local or on the network."""

    screen: Screen
    wants_lines: bool  # even if it could have a fixed screen

    @property
    def is_fixed(self) -> bool:
        """Whether it asks for the board and the status itself, and pins them."""

    @property
    def height(self) -> int: ...

    @property
    def can_redraw(self) -> bool: ...

    def show(self, lines: list[str], status: list[str], prompt: str) -> None:
        """Print lines. The status stays just above the prompt, until the next call.

        The last call has no prompt.
        """

    def bell(self) -> None: ...


def wrap(text: str, width: int) -> list[str]:
    """Wrap text to a width. Lines that fit are left exactly as they are."""
    lines = []
    for line in text.split("\n"):
        if 2 * len(line) <= width or wcwidth.width(line) <= width:
            lines.append(line)
        else:
            indent = " " * (len(line) - len(line.lstrip(" ")))
            lines += wcwidth.wrap(
                line, width, subsequent_indent=indent[: width // 2], break_on_hyphens=False
            )
    return lines


class AnimationFrame(str):
    """A picture that is shown for a moment."""


class Display:
    """Queues output, wraps it to the terminal's width, and plays animations in their turn."""

    def __init__(self, terminal: Terminal, footer: Callable[[], tuple[str, str, str]]) -> None:
        """`footer` gives what ends each burst of output: text, the status and the prompt."""
        self.frame = ""  # of an animation, for a fixed screen to show now
        self._terminal = terminal
        self._footer = footer
        self._queue: deque[str] = deque()
        self._timer: asyncio.Handle | None = None
        self._frames_drawn = 0  # in this burst of output, whether or not they fit the terminal

    def print(self, text: str) -> None:
        if text:
            self._queue.append(text)
        self.refresh()

    def animate(self, draw: Callable[[], Sequence[str]]) -> None:
        """Queue the frames that `draw` returns. It is not called if there are enough already."""
        is_full = self._terminal.can_redraw and len(self._queue) >= MAX_QUEUED_FRAMES
        if is_full or self._frames_drawn >= MAX_QUEUED_FRAMES or not (frames := draw()):
            return
        self._frames_drawn += len(frames)
        height = frames[0].count("\n") + 1
        if not self._terminal.can_redraw:
            if len(frames) * height <= MAX_PRINTED_FRAME_LINES:
                self._queue.extend(f"\n{frame}" for frame in frames[:-1])
        elif height < self._terminal.height - 1:
            self._queue.extend(map(AnimationFrame, frames))

    def skip_animations(self) -> None:
        self._queue = deque(text for text in self._queue if not isinstance(text, AnimationFrame))

    def refresh(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_soon(self._flush)

    def finish(self) -> None:
        """Print what is left, with no prompt after it."""
        if self._timer:
            self._timer.cancel()
        self.skip_animations()
        texts = list(self._queue)
        self._queue.clear()
        self._show(texts, "", "")

    def _flush(self) -> None:
        self._timer, self._frames_drawn, self.frame = None, 0, ""
        texts: list[str] = []
        while self._queue:
            text = self._queue.popleft()
            if isinstance(text, AnimationFrame):
                self._timer = asyncio.get_running_loop().call_later(FRAME_S, self._flush)
                self.frame = text
                self._show(texts, text, "> ")
                return
            texts.append(text)
        last, status, prompt = self._footer()
        self._show([*texts, last] if last else texts, status, prompt)

    def _show(self, texts: list[str], status: str, prompt: str) -> None:
        width = self._terminal.screen.width
        if self._terminal.is_fixed and prompt:  # it wraps them itself, again at each resize
            self._terminal.show([line for text in texts for line in text.split("\n")], [], prompt)
            return
        lines = [line for text in texts for line in wrap(text, width)]
        self._terminal.show(lines, wrap(status, width) if status else [], prompt)
