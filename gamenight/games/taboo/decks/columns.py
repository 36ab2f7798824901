"""Decides whether a table has a header, and which columns hold the word and the forbidden words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gamenight import Invalid
from gamenight.formats import Row, clean_cell, error_at
from gamenight.formats.cells import is_list, whole_number
from gamenight.formats.limits import MAX_COLUMNS
from gamenight.formats.report import quoted
from gamenight.formats.selection import select_columns

from .builder import DeckBuilder
from .column_names import DIFFICULTIES, ColumnRole, numbered_columns, repeated_columns, role_of

_CHOOSE = "choose the columns, or name them in a first line such as id,word,forbidden"


class Columns(NamedTuple):
    word: int
    forbidden: list[int]
    width: int = MAX_COLUMNS  # a cell past this means that the row has slipped


def is_header(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is a header. Names alone cannot tell: `Taboo,word,forbidden,game` is a card."""
    names = [clean_cell(cell, row.line) for cell in row.cells]
    roles = [role_of(name) for name in names]
    known = len(roles) - roles.count(None)
    series = numbered_columns(names)
    if series and not any(numbered_columns(other.cells) for other in below[:1]):
        lettered = any(map(str.isalpha, names[series[0]]))
        if known or (lettered and (len(series) > 2 or row.filled == 3)):
            return True
    if repeated_columns(names) and not any(repeated_columns(other.cells) for other in below[:1]):
        return True
    has_ids = _holds_numbers(below, 0) and whole_number(names[0]) is None
    if has_ids and (known or whole_number(below[0].cells[0]) in (0, 1)):
        return True
    if any(_holds_lists(below, at) and not is_list(cell) for at, cell in enumerate(row.cells)):
        return known > 0 or len(below) > 2
    if ColumnRole.WORD not in roles:
        return roles[1:] == [ColumnRole.FORBIDDEN] and all(other.filled > 2 for other in below[:3])
    if ColumnRole.FORBIDDEN not in roles:
        return known == row.filled and ColumnRole.EXTRA in roles
    in_order = roles.index(ColumnRole.WORD) < roles.index(ColumnRole.FORBIDDEN)
    return in_order and known * 2 > row.filled


def choose_columns(header: Row | None, rows: Sequence[Row], deck: DeckBuilder) -> Columns:
    """Take the user's choice, or else the header's, or else guess. Raise `Invalid` if in doubt."""
    options = deck.options
    if not (options.word or options.forbidden):
        return _from_header(header, rows, deck) if header else _without_header(rows, deck)
    names = [column.name for column in deck.layout.columns] if header else []
    width = len(deck.layout.columns)
    # Whatever was not chosen is among the other columns, unless the header rules it out.
    usable = [
        at
        for at in range(MAX_COLUMNS)
        if at >= len(names) or role_of(names[at]) is not ColumnRole.EXTRA
    ]
    words = select_columns(options.word, names, width) if options.word else []
    forbidden = select_columns(options.forbidden, names, width) if options.forbidden else []
    if len(words) > 1:
        raise Invalid("choose just one column for the word.")
    word = words[0] if words else next((at for at in usable if at not in forbidden), width)
    forbidden = forbidden or [at for at in usable if at != word and not _holds_numbers(rows, at)]
    if word in forbidden or word >= width:
        raise Invalid("the word and the forbidden words need columns of their own.")
    return Columns(word, forbidden)


def _from_header(header: Row, below: Sequence[Row], deck: DeckBuilder) -> Columns:
    """Choose the columns by their names. Raise `Invalid` if the header is ambiguous."""
    names = [clean_cell(cell, header.line) for cell in header.cells]
    roles = [role_of(name) for name in names]
    texts = [
        at
        for at, name in enumerate(names)
        if name and roles[at] is not ColumnRole.EXTRA and not _holds_numbers(below, at)
    ]
    forbidden = (
        numbered_columns(names)
        or repeated_columns(names)
        or [at for at in texts if roles[at] is ColumnRole.FORBIDDEN]
        or [at for at in texts if _holds_lists(below, at)]
    )
    others = [at for at in texts if at not in forbidden]
    words = [at for at, role in enumerate(roles) if role is ColumnRole.WORD and at not in forbidden]
    if len(words) > 1:
        words = [at for at in words if at in others]
    if not forbidden:
        words = (words or others)[:1]
        forbidden = [at for at in others if at not in words]
    words = words or _most_varied(others, below)
    if len(words) != 1 or not forbidden:
        what = "the word" if forbidden else "the forbidden words"
        raise error_at(header.line, f"the header does not show where {what} should be; {_CHOOSE}")

    word = words[0]
    # Some call the word itself the "taboo word". Whatever the names, the list is not the word.
    is_doubted = roles[word] is not ColumnRole.WORD and len(forbidden) == 1
    if is_doubted and _holds_lists(below, word) and not _holds_lists(below, forbidden[0]):
        word, forbidden = forbidden[0], [word]
    if roles[word] is not ColumnRole.WORD:
        deck.warn(header.line, f"read as a header, with the words under {quoted(names[word])}")
    for at in others:
        if at != word and at not in forbidden:
            deck.warn(header.line, f"the column {quoted(names[at])} is left out")
    # Forbidden words run on into columns that have no name.
    at = max(forbidden) + 1
    while at < MAX_COLUMNS and not header.cell(at):
        forbidden.append(at)
        at += 1
    return Columns(word, forbidden, max(at, len(names)))


def _without_header(rows: Sequence[Row], deck: DeckBuilder) -> Columns:
    """Choose the columns by their contents. Raise `Invalid` if that is ambiguous."""
    line = rows[0].line
    word = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    if word:
        deck.warn(line, f"column 1 is empty, so the words are taken from column {word + 1}")
    if _holds_numbers(rows, word):
        numbers = [whole_number(row.cell(word)) for row in rows]
        if numbers not in (list(range(len(rows))), list(range(1, len(rows) + 1))):
            raise error_at(line, f"column {word + 1} could hold ids or words; {_CHOOSE}")
        deck.warn(line, f"column {word + 1} only counts the rows, and is left out")
        word += 1
    for mark in (": ", " - "):
        is_marked = sum(mark in row.cell(word) for row in rows) > 0.7 * len(rows)
        if is_marked and len(rows) > 1 and not deck.options.separator:
            raise error_at(line, f'"{mark.strip()}" seems to end the word; {_CHOOSE}')
    forbidden = list(range(word + 1, MAX_COLUMNS))
    for at in range(word + 1, len(rows[0].cells)):
        if len(rows) > 2 and all(row.cell(at).casefold() in DIFFICULTIES for row in rows):
            deck.warn(line, f"column {at + 1} holds a difficulty, and is left out")
            forbidden.remove(at)
    _warn_of_odd_columns(rows, forbidden, deck)
    return Columns(word, forbidden)


def _warn_of_odd_columns(rows: Sequence[Row], forbidden: list[int], deck: DeckBuilder) -> None:
    """Warn of a column that looks like a category or a list: only a header could confirm it."""
    line = rows[0].line
    endings = Counter(row.cells[-1] for row in rows if len(row.cells) - 1 in forbidden[1:])
    varied = len({row.cell(at) for row in rows for at in forbidden[:1]})
    if endings.total() >= 20 and len(endings) * 10 <= varied:
        deck.warn(line, f"the last column repeats as a category would; if it is one, {_CHOOSE}")
    width = max(len(row.cells) for row in rows)
    lists = [at for at in forbidden if at < width and _holds_lists(rows, at)]
    if lists and all(row.filled > 2 and row.cell(lists[0] + 1) for row in rows):
        deck.warn(line, f"column {lists[0] + 1} holds a list, but is not the last; {_CHOOSE}")


def _holds_numbers(rows: Sequence[Row], column: int) -> bool:
    return len(rows) > 1 and all(whole_number(row.cell(column)) is not None for row in rows)


def _holds_lists(rows: Sequence[Row], column: int) -> bool:
    return sum(is_list(row.cell(column)) for row in rows) > 0.7 * len(rows)


def _most_varied(columns: list[int], rows: Sequence[Row]) -> list[int]:
    """Find the columns that vary most: words differ from row to row, but categories repeat."""
    variety = {at: len({row.cell(at) for row in rows}) for at in columns}
    return [at for at in columns if variety[at] > 0.8 * max(variety.values())]
