"""Turns a client's bytes into lines, whether it sends whole lines or single keys. No I/O."""

import codecs
import re
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum
from os.path import commonprefix

import wcwidth

from gamenight.core.sanitize import plain_text

MAX_LINE_CHARS = 1000
MAX_HISTORY = 50


def _decode_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 most likely come from a Western code page."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("gamenight.cp1252", _decode_as_cp1252)

_UNFINISHED_ESCAPE = re.compile(r"\x1b(\[[0-?]*[ -/]*|O|[ -/]*|[\]PX^_][^\x07\x1b]*\x1b?)")


class Key(Enum):
    """A key that the terminal may have a use for. If not, it passes it to `LineEditor.press`."""

    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"
    PAGE_UP = "page up"
    PAGE_DOWN = "page down"
    REDRAW = "redraw"
    HANG_UP = "hang up"


# By what follows ESC [ or ESC O.
_KEYS = {"A": Key.UP, "B": Key.DOWN, "C": Key.RIGHT, "D": Key.LEFT}
_KEYS |= {"5~": Key.PAGE_UP, "6~": Key.PAGE_DOWN}
# The control keys that do the same as Home, End, Delete and the arrows.
_CONTROLS: dict[str | Key, str] = {
    "H": "\x01",
    "1~": "\x01",
    "F": "\x05",
    "4~": "\x05",
    "3~": "\x04",
}
_CONTROLS |= {Key.UP: "\x10", Key.DOWN: "\x0e", Key.RIGHT: "\x06", Key.LEFT: "\x02"}


class LineEditor:
    """The line being typed, with cursor keys, history and completion."""

    def __init__(self, complete: Callable[[str], list[str]] = lambda _: []) -> None:
        self.before = ""  # the cursor
        self.after = ""
        self.suggestions: list[str] = []  # after a Tab that had several
        self.complete = complete
        self._decoder = codecs.getincrementaldecoder("utf-8")("gamenight.cp1252")
        self._escape = ""
        self._after_return = self._is_proposed = False
        self._history: deque[str] = deque(maxlen=MAX_HISTORY)
        self._recalled = 0

    @property
    def line(self) -> str:
        return self.before + self.after

    def propose(self, text: str) -> None:
        """Replace the line with one that gives way to whatever is typed next."""
        self.before, self.after = plain_text(text)[:MAX_LINE_CHARS], ""
        self._is_proposed = True

    def feed(self, data: bytes) -> Iterator[str | Key]:
        """Yield keys, and the lines that are finished. They end in CR LF, CR NUL, CR or LF."""
        for char in self._decoder.decode(data):
            is_second_half = self._after_return and char in "\n\0"
            self._after_return = char == "\r" or (is_second_half and char == "\0")
            if is_second_half:
                continue
            self.suggestions = []
            if char in "\r\n":
                yield self._finish()
            elif self._escape or char == "\x1b":
                if key := self._continue_escape(char):
                    yield key
            elif char in "\x03\x04" and not self.line:
                yield Key.HANG_UP
            elif char == "\x0c":
                yield Key.REDRAW
            else:
                if self._is_proposed and char.isprintable():
                    self.clear()
                self._is_proposed = False
                self._press(char)

    def press(self, key: Key) -> None:
        self._press(_CONTROLS.get(key, "\0"))

    def visible(self, width: int) -> tuple[str, str]:
        """The text before and after the cursor, clipped to fit one row."""
        excess = wcwidth.width(self.before) - width
        before = wcwidth.clip(self.before, excess, excess + width) if excess > 0 else self.before
        return before, wcwidth.clip(self.after, 0, max(0, -excess))

    def clear(self) -> None:
        self.before = self.after = self._escape = ""
        self._recalled, self._is_proposed = 0, False

    def forget(self) -> None:
        self._history.clear()

    def _finish(self) -> str:
        line = self.line
        self.clear()
        if line and line not in list(self._history)[-1:]:
            self._history.append(line)
        return line

    def _continue_escape(self, char: str) -> Key | None:
        self._escape += char
        if len(self._escape) > 200 or not _UNFINISHED_ESCAPE.fullmatch(self._escape):
            ending, self._escape = re.sub(r"^\x1b[\[O]", "", self._escape), ""
            self._press(_CONTROLS.get(ending, "\0"))
            return _KEYS.get(ending)
        return None

    def _press(self, key: str) -> None:
        match key:
            case "\x08" | "\x7f":
                self.before = self.before[: self._last_grapheme()]
            case "\x04":
                self.after = self.after[len(self._next_grapheme()) :]
            case "\x02":
                at = self._last_grapheme()
                self.before, self.after = self.before[:at], self.before[at:] + self.after
            case "\x06":
                step = self._next_grapheme()
                self.before, self.after = self.before + step, self.after[len(step) :]
            case "\x01":
                self.before, self.after = "", self.before + self.after
            case "\x05":
                self.before, self.after = self.before + self.after, ""
            case "\x03" | "\x15":
                self.clear()
            case "\x17":
                self.before = self.before[: self.before.rstrip().rfind(" ") + 1]
            case "\x10" | "\x0e":
                self._recall(1 if key == "\x10" else -1)
            case "\t":
                words = self.complete(self.before)
                head = self.before[: self.before.rfind(" ") + 1]
                if words and len(head + words[0] + self.after) >= MAX_LINE_CHARS:
                    return
                if len(words) == 1:
                    self.before = f"{head}{words[0]} "
                elif words:
                    self.before = head + commonprefix(words)  # noqa: RUF071 (these are no paths)
                    self.suggestions = words
            # One character too many is kept, so that the shell can say the line is too long.
            case _ if key.isprintable() or key in "\u200c\u200d\xa0\u3000":
                if len(self.before) + len(self.after) <= MAX_LINE_CHARS:
                    self.before += key

    def _recall(self, step: int) -> None:
        self._recalled = max(0, min(len(self._history), self._recalled + step))
        self.before, self.after = self._history[-self._recalled] if self._recalled else "", ""

    def _last_grapheme(self) -> int:
        return wcwidth.grapheme_boundary_before(self.before, len(self.before)) if self.before else 0

    def _next_grapheme(self) -> str:
        return next(wcwidth.iter_graphemes(self.after), "")
