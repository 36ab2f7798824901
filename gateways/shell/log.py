"""A fixed screen's log: its lines, wrapped to the window, and how far it is scrolled."""

from .display import wrap

MAX_ROWS = 2000
REWRAPPED_ROWS = 200  # at a resize; wrapping is slow, so older ones stay as they are


class Log:
    """The newest lines, as rows of a width."""

    def __init__(self, columns: int) -> None:
        self.rows: list[str] = []
        self.top: int | None = None  # the first row in view, unless the log follows its end
        self._lines: list[tuple[str, int]] = []  # each with how many rows it takes
        self._columns = columns

    def extend(self, lines: list[str]) -> int:
        """Add lines, and return how many rows they take."""
        before = len(self.rows)
        for line in lines[-MAX_ROWS:]:
            rows = wrap(line, self._columns)
            self.rows += rows
            self._lines.append((line, len(rows)))
        added = len(self.rows) - before
        while len(self.rows) > MAX_ROWS and len(self._lines) > 1:
            _, count = self._lines.pop(0)
            del self.rows[:count]
            self.top = self.top and max(0, self.top - count)
        return min(added, len(self.rows))

    def fit(self, columns: int) -> None:
        if columns != self._columns:
            lines: list[str] = []
            kept = len(self.rows) - REWRAPPED_ROWS
            while self._lines and len(self.rows) > kept:
                line, count = self._lines.pop()
                lines.append(line)
                del self.rows[len(self.rows) - count :]
            self._columns = columns
            self.extend(lines[::-1])
            self.top = self.top and min(self.top, len(self.rows) - 1)

    def in_view(self, height: int) -> list[str]:
        """Exactly so many rows."""
        if self.top is None:
            return ([""] * height + self.rows[-height:])[-height:]
        return (self.rows[self.top : self.top + height] + [""] * height)[:height]

    def rows_below(self, height: int) -> int:
        return 0 if self.top is None else max(0, len(self.rows) - self.top - height)

    def scroll(self, rows: int, height: int) -> None:
        """Scroll down, or up for fewer than 0. Going down from the end follows it again."""
        last = max(0, len(self.rows) - height)
        if rows > 0 and not self.rows_below(height):
            self.top = None
        else:
            self.top = (
                last if self.top is None else max(0, min(self.top + rows, max(last, self.top)))
            )
