"""Finds the separator of a table, and splits its text into rows of cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .limits import MAX_COLUMNS, MAX_VALUES
from .report import error_at

SEPARATORS = "\t;,|，،；"
_PADDING = SEPARATORS + " "
_SAMPLE_LINES = 500
_FIRST_SEPARATOR = re.compile(rf'(?: *+"[^"]*+")?+[^{SEPARATORS}]*+([{SEPARATORS}])')
_QUOTED_BREAK = re.compile(rf'(?<=[{SEPARATORS}])"[^"\n]*+\n[^"]*+"(?=[{SEPARATORS}\n]|\Z)')


class Row(NamedTuple):
    line: int
    cells: list[str]  # not yet cleaned, and without the empty ones at the end

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def find_separator(text: str) -> str | None:
    """Return the table's separator, or None if the text has one word on each line.

    The one that comes first on most lines wins, since a later one may belong to a list in a cell.
    """
    sample = _QUOTED_BREAK.sub("list", text.lstrip()[:200_000])
    lines = [line.rstrip(_PADDING) for line in sample.split("\n")]
    filled = list(islice(filter(None, lines), _SAMPLE_LINES))
    votes = Counter(match[1] for line in filled if (match := _FIRST_SEPARATOR.match(line)))
    # Below a word on its own line, the forbidden ones may share the next.
    pairs = (
        len(filled) > 2 and "" in lines[:-1] and not any(map(_FIRST_SEPARATOR.match, filled[::2]))
    )
    if not votes or pairs or votes.total() * 2 < len(filled) - 1:
        return None
    return max(votes, key=lambda mark: (votes[mark], sample.count(mark)))


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows that are not blank. Raise `Invalid` for an open quote or too many cells.

    The csv module will not do: it either refuses `"a" ,b` or lets an open quote swallow the
    following cards, and it cuts up an unquoted `{a,b}`.
    """
    mark = re.escape(separator)
    end = rf" *+(?=[{mark}\n]|\Z)"
    cell = re.compile(
        rf' *+(?:"((?:[^"]++|"")*+)"{end}|([{{\[][^{{}}\[\]\n]*+[}}\]]){end}|([^{mark}\n]*+))'
    )
    padding = re.compile(rf"[{mark} ]*+")
    position, line, values = 0, 1, 0
    while position < len(text):
        start = content = position
        cells: list[str] = []
        while True:
            # Look for the row's end once per run of empty cells, not once per cell.
            if content <= position:
                content = _match(padding, text, position).end()
                if text[content : content + 1] in ("", "\n"):
                    position = content + 1
                    break
            match = _match(cell, text, position)
            in_quotes, in_brackets, bare = match.groups()
            if bare and bare[0] == '"' and bare.count('"') % 2:
                at = line + text.count("\n", start, position)
                raise error_at(at, f"the quotation mark in column {len(cells) + 1} is never closed")
            cells.append((in_brackets or bare or (in_quotes or "").replace('""', '"')).strip())
            if len(cells) > MAX_COLUMNS:
                raise error_at(line, f"a row has at most {MAX_COLUMNS} columns")
            position = match.end() + text.startswith(separator, match.end())
        values += len(cells)
        if values > MAX_VALUES:
            raise error_at(line, f"a table has at most {MAX_VALUES:,} cells; split the file")
        while cells and not cells[-1]:
            cells.pop()
        if any(cell.strip("-:") for cell in cells):  # not blank, nor a rule under a header
            yield Row(line, cells)
        line += text.count("\n", start, position)


def _match(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    match = pattern.match(text, position)
    assert match, "the pattern matches even an empty text"
    return match
