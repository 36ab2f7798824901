"""A screen that stays put: the title, players and board, a log, the status and the input line."""

import asyncio
import time
from collections.abc import Callable

import wcwidth

from gamenight.rules.text import Screen

from .display import wrap
from .line_editor import Key, LineEditor
from .log import Log
from .panel import Panel, PanelSource

MIN_LOG_ROWS = 2
MAX_PEOPLE_ROWS = 2
MAX_STATUS_ROWS = 3
MIN_PAUSE_S = 0.02  # between two drawings
REST_FACTOR = 5  # a screen that is slow to draw takes at most a sixth of its gateway


class FixedScreen:
    """Lays out a terminal's window, and draws it again when something changes or a clock ticks.

    While the log is scrolled it covers the board. So does an answer that is too long for it.
    """

    def __init__(
        self,
        write: Callable[[str], None],
        source: PanelSource,
        editor: LineEditor,
        window: Callable[[], tuple[Screen, int, int]],
    ) -> None:
        """`window` gives the terminal's style, columns and rows."""
        from .canvas import Canvas  # prompt_toolkit is large, and many servers see no terminal

        self._canvas = Canvas(write)
        self._source = source
        self._editor = editor
        self._window = window
        self._log = Log(window()[1])
        self._new_rows = 0  # in the log since the last drawing
        self._prompt = ""
        self._panel = Panel("")
        self._wrapped: tuple[str, int, list[str]] = ("", 0, [])  # the board, at a width
        self._board_top = 0  # of a board that is too tall
        self._board_height = self._hidden_rows = 0
        self._log_height = self._page_height = MIN_LOG_ROWS
        self._asked_at: Panel | None = None  # when a line was entered that has no answer yet
        self._timer: asyncio.TimerHandle | None = None
        self._is_due = False
        self._rests_until = 0.0

    def show(self, lines: list[str], prompt: str) -> None:
        self._prompt = prompt
        self._new_rows += self._log.extend(lines)
        self.refresh()

    def enter(self, line: str) -> bool:
        """Take a line that has been entered. Returns False if it only turned the log's page."""
        if self._log.top is not None and not line:
            return not self.scroll(Key.PAGE_DOWN)
        self._log.top, self._asked_at, self._new_rows = None, self._panel, 0
        if line and not self._panel.board:  # under a board there is no room to say things twice
            self._log.extend([self._window()[0].paint(self._prompt + line, "dim")])
        return True

    def scroll(self, key: Key) -> bool:
        """Scroll the log, or a tall board. Returns whether the key is one that does so now."""
        page, is_scrolled = self._page_height, self._log.top is not None
        if key is Key.PAGE_DOWN and not is_scrolled:
            step = min(self._hidden_rows - self._board_top, self._board_height)
            self._board_top = self._board_top + step if step else 0
        elif key in (Key.PAGE_UP, Key.PAGE_DOWN):
            if not (is_scrolled or self._panel.board):
                self._log.scroll(0, page)  # the last page is in view already
            self._log.scroll(-page if key is Key.PAGE_UP else page, page)
        elif key in (Key.UP, Key.DOWN) and is_scrolled:
            self._log.scroll(-1 if key is Key.UP else 1, page)
        else:
            return False
        return True

    def clear(self) -> None:
        self._canvas.clear()

    def refresh(self) -> None:
        if not self._is_due:
            self._is_due = True
            self._draw_in(self._rests_until - time.monotonic())

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._canvas.close()

    def _draw_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(max(0, seconds), self._draw)

    def _draw(self) -> None:
        self._is_due, began = False, time.thread_time()
        columns = self._window()[1]
        before, after = self._editor.visible(columns - len(self._prompt) - 1)
        rows = [*self._lay_out(), self._prompt + before + after]
        self._canvas.draw(rows, columns, len(self._prompt + before))
        rest_s = max(MIN_PAUSE_S, REST_FACTOR * (time.thread_time() - began))
        self._rests_until = time.monotonic() + rest_s
        if self._panel.tick_in_s is not None:
            self._draw_in(max(rest_s, self._panel.tick_in_s))

    def _lay_out(self) -> list[str]:
        """All the rows above the input line."""
        screen, columns, rows = self._window()
        self._log.fit(columns)
        self._panel = panel = self._source.panel(self._editor.line)
        top = [_title_bar(panel, screen, columns), *_people(panel.people, screen, columns)]
        status = " ".join(self._editor.suggestions) or panel.status
        bottom = wrap(status, columns)[:MAX_STATUS_ROWS] if status else []
        body = rows - len(top) - len(bottom) - 1
        self._page_height = body - 1
        board = self._board(panel.board, columns, body - 1 - MIN_LOG_ROWS)
        self._log_height = body - len(board) - bool(board)
        self._page_long_answer()
        if self._log.top is not None:
            below = self._log.rows_below(self._page_height)
            note = f"Enter: {below} more rows" if below else "Enter: close"
            middle = [*self._log.in_view(self._page_height), _rule(note, screen, columns)]
        else:
            note = f"PgDn: the board's other {self._hidden_rows} rows" if self._hidden_rows else ""
            rule = [_rule(note, screen, columns)] if board else []
            middle = [*board, *rule, *self._log.in_view(self._log_height)]
        return [*top, *middle, *bottom]

    def _page_long_answer(self) -> None:
        """Show the start of an answer that would scroll out of view, unless it came of a move."""
        added, self._new_rows = self._new_rows, 0
        if added and (asked_at := self._asked_at):
            self._asked_at = None
            if added > self._log_height and self._panel.version == asked_at.version:
                self._log.top = max(0, len(self._log.rows) - added)

    def _board(self, board: str, columns: int, height: int) -> list[str]:
        if self._wrapped[:2] != (board, columns):
            self._wrapped = board, columns, wrap(board, columns) if board else []
        rows = self._wrapped[2]
        self._board_height, self._hidden_rows = height, max(0, len(rows) - height)
        self._board_top = min(self._board_top, self._hidden_rows)
        return rows[self._board_top : self._board_top + height]


def _title_bar(panel: Panel, screen: Screen, columns: int) -> str:
    title, corner = wcwidth.clip(f" {panel.title}", 0, columns), f"  {panel.corner} "
    spare = columns - wcwidth.width(title)
    ending = wcwidth.rjust(corner, spare) if wcwidth.width(corner) <= spare else " " * spare
    return screen.paint(title + ending, "reverse")


def _people(people: list[str], screen: Screen, columns: int) -> list[str]:
    """Fill rows with people, and count those for whom there is no room."""
    rows: list[str] = []
    for number, person in enumerate(people):
        is_last_row = len(rows) == MAX_PEOPLE_ROWS
        more = f"  +{len(people) - number}"
        needed = wcwidth.width(person) + 2 + len(more) * is_last_row
        if rows and wcwidth.width(rows[-1]) + needed <= columns:
            rows[-1] += f"  {person}"
        elif is_last_row:
            rows[-1] += screen.paint(more, "dim")
            break
        else:
            rows.append(person)
    return rows


def _rule(note: str, screen: Screen, columns: int) -> str:
    line, note = screen.pick("─", "-"), note and f" {note} "
    rest = line * (columns - len(note) - 2)
    return screen.paint(line * 2, "dim") + screen.paint(note, "yellow") + screen.paint(rest, "dim")
