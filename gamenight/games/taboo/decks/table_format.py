"""Reads decks that have one card in each row: CSV files, sheets and typed lines."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from gamenight import Column
from gamenight.formats import Row, clean_cell, error_at, split_list
from gamenight.formats.cells import is_list, refuse_leftovers
from gamenight.formats.report import quoted

from .builder import DeckBuilder
from .column_names import role_of
from .columns import Columns, choose_columns, is_header

_SAMPLE_ROWS = 200
_MAX_ROWS_ABOVE = 10
_SHOWN_ROWS = 3


def read_table(table: Iterable[Row], deck: DeckBuilder) -> None:
    rows = iter(table)
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        return
    start, has_header = _find_start(sample, deck.options.header)
    for title in sample[:start]:
        words = clean_cell(" ".join(title.cells)[:80], title.line)
        deck.warn(title.line, f"{quoted(words)} is taken for a title, and skipped")
    header = sample[start] if has_header else None
    body = sample[start + has_header :]
    _describe(header, body, deck)
    if not body:
        raise error_at(sample[start].line, "there are no cards below the header")
    columns = choose_columns(header, body, deck)
    for at, column in enumerate(deck.layout.columns):
        column.role = "word" if at == columns.word else "forbidden" * (at in columns.forbidden)
    if not header and deck.options.header is None and _is_short(first := body[0], body[1:]):
        word = quoted(clean_cell(first.cells[0], first.line))
        deck.warn(first.line, f"{word} is read as a card; delete it if it is a title or a header")

    # Among cards with a word to a cell, a lone "1,000" or "Paris, Texas" is no list.
    packed = sum(len(_forbidden_cells(row, columns)) == 1 for row in body) * 2 >= len(body)
    # A spreadsheet that expects semicolons pads a comma-separated line with them.
    padded = all(row.cells[-1].endswith(";") for row in body)
    for row in chain(body, rows):
        if header and row.cells == header.cells:  # files that were joined
            continue
        if padded:
            row.cells[-1] = row.cells[-1].rstrip(";")
        if len(row.cells) > columns.width:
            deck.skip(row.line, "the row has more columns than the header")
            continue
        cells = _forbidden_cells(row, columns)
        if len(cells) == 1 and (packed or _is_long_list(cells[0], row.line)):
            forbidden = split_list(cells[0], row.line)
        else:
            forbidden = [clean_cell(cell, row.line) for cell in cells]
        word = clean_cell(row.cell(columns.word), row.line)
        refuse_leftovers([word, *forbidden], row.line)
        deck.add(row.line, word, forbidden)


def _describe(header: Row | None, body: Sequence[Row], deck: DeckBuilder) -> None:
    """Record the columns, for the user to choose among even if the reader cannot."""

    def shown(row: Row | None, at: int) -> str:
        return clean_cell(row.cell(at)[:60], row.line) if row else ""

    width = max(len(row.cells) for row in [*body, header] if row)
    deck.layout.header = header is not None
    deck.layout.columns = [
        Column(
            shown(header, at),
            [shown(row, at) for row in body if row.cell(at)][:_SHOWN_ROWS],
        )
        for at in range(width)
    ]


def _find_start(rows: Sequence[Row], has_header: bool | None) -> tuple[int, bool]:
    """Return the index of the first row after any titles, and whether it is a header."""
    for at, row in enumerate(rows[: 0 if has_header is False else _MAX_ROWS_ABOVE]):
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
    if has_header is not None:
        return start, has_header
    first, *others = rows[start : start + 3]
    apart = len(others) == 2 and others[0].line - first.line > others[1].line - others[0].line
    return start + (apart and _is_short(first, rows[start + 1 :])), False


def _is_short(row: Row, others: Sequence[Row]) -> bool:
    return len(others) > 1 and all(row.filled * 2 <= other.filled for other in others)


def _forbidden_cells(row: Row, columns: Columns) -> list[str]:
    width = len(row.cells)
    return [row.cells[at] for at in columns.forbidden if at < width and row.cells[at]]


def _is_long_list(cell: str, line: int) -> bool:
    return is_list(cell) and len(split_list(cell, line)) > 2
