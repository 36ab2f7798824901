"""Decks with a card to a row."""

from collections.abc import Sequence
from itertools import chain, islice

from .cells import clean, is_list, unpack
from .columns import Layout, is_header, layout_from_header, layout_without_header
from .draft import Draft, quoted, refusal
from .names import role_of
from .rows import Row, split_rows

_SAMPLE_ROWS = 200
_MAX_ROWS_ABOVE = 10


def read_table(text: str, separator: str, draft: Draft) -> None:
    rows = split_rows(text, separator)
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return
    start, has_header = _find_start(sample)
    for title in sample[:start]:
        words = clean(" ".join(title.cells)[:80], title.line)
        draft.warn(title.line, f"{quoted(words)} is taken for a title, and skipped")
    header = sample[start] if has_header else None
    body = sample[start + has_header :]
    if not body:
        raise refusal(sample[start].line, "there are no cards below the header")
    if header:
        layout = layout_from_header(header, body, draft)
    else:
        layout = layout_without_header(body, draft)
        _doubt_first_row(body, draft)

    # Among cards with a word to a cell, a lone "1,000" or "Paris, Texas" is no list.
    packed = sum(len(_forbidden_cells(row, layout)) == 1 for row in body) * 2 >= len(body)
    # A spreadsheet that expects semicolons pads a comma-separated line with them.
    padded = all(row.cells[-1].endswith(";") for row in body)
    for row in chain(body, rows):
        if header and row.cells == header.cells:  # files that were joined
            continue
        if padded:
            row.cells[-1] = row.cells[-1].rstrip(";")
        if len(row.cells) > layout.width:
            draft.skip(row.line, "the row has more columns than the header")
            continue
        cells = _forbidden_cells(row, layout)
        if len(cells) == 1 and (packed or _is_long_list(cells[0], row.line)):
            forbidden = unpack(cells[0], row.line)
        else:
            forbidden = [clean(cell, row.line) for cell in cells]
        draft.add(row.line, clean(row.cell(layout.word), row.line), forbidden)


def _find_start(rows: Sequence[Row]) -> tuple[int, bool]:
    """The first row after any titles, and whether it is a header."""
    for at, row in enumerate(rows[:_MAX_ROWS_ABOVE]):
        # Only a known name can turn rows as wide as cards into titles.
        widest_title = row.filled - 1 if any(map(role_of, row.cells)) else min(row.filled - 1, 2)
        stands_out = all(above.filled <= widest_title for above in rows[:at])
        below = rows[at + 1 :]
        if row.filled > 1 and stands_out and is_header(row, below):
            # Names of groups of columns may stand above the header proper.
            if len(below) > 1 and below[0].filled > row.filled and is_header(below[0], below[1:]):
                continue
            return at, True
    start = next((at for at, row in enumerate(rows[:_MAX_ROWS_ABOVE]) if row.filled > 1), 0)
    first, *others = rows[start : start + 3]
    apart = len(others) == 2 and others[0].line - first.line > others[1].line - others[0].line
    return start + (apart and _is_short(first, rows[start + 1 :])), False


def _is_short(row: Row, others: Sequence[Row]) -> bool:
    return len(others) > 1 and all(row.filled * 2 <= other.filled for other in others)


def _doubt_first_row(rows: Sequence[Row], draft: Draft) -> None:
    first = rows[0]
    if _is_short(first, rows[1:]):
        word = quoted(clean(first.cells[0], first.line))
        draft.warn(first.line, f"{word} is read as a card; delete it if it is a title or a header")


def _forbidden_cells(row: Row, layout: Layout) -> list[str]:
    width = len(row.cells)
    return [row.cells[at] for at in layout.forbidden if at < width and row.cells[at]]


def _is_long_list(cell: str, line: int) -> bool:
    return is_list(cell) and len(unpack(cell, line)) > 2
