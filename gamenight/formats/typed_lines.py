"""Splits lines that were typed as a heading and a list, such as `kettle: boil, tea`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from .cells import is_list
from .report import Report
from .rows import SEPARATORS, Row

MARKS = {":": r"[:：](?!//|(?<=\d:)\d)", "=": r"=>?|->|→", "-": r"(?<= )[-–—](?= )"}

_SAMPLE_LINES = 500
_BULLET = r" *+(?:(?:\d{1,6}[.)]|[-*•]) ++)?+"
_LINES = {
    mark: re.compile(rf'{_BULLET}(?:"([^"]++)" *+|([^"\n]+?))(?:{pattern})(.*)')
    for mark, pattern in MARKS.items()
}
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_OTHER_JOINERS = (" - ", " – ", "/", "-")


def find_mark(text: str) -> str | None:
    """Return the mark that ends the first part of nearly every line, if it is not a table's."""
    lines = list(islice(filter(_is_filled, text[:200_000].split("\n")), _SAMPLE_LINES))
    marks = [_first_mark(line, is_alone=len(lines) == 1) for line in lines]
    if not lines or (not marks[0] and _SEPARATOR.search(lines[0])):  # the header of a table
        return None
    mark, count = Counter(marks if marks[0] else marks[1:] or marks).most_common(1)[0]
    return mark if count > 0.7 * (len(lines) - (not marks[0])) else None


def split_typed_lines(text: str, mark: str, report: Report) -> Iterator[Row]:
    """Yield each line as its heading and its list. A line without the mark has only one cell."""
    lines = enumerate(text.split("\n"), 1)
    rows = [Row(number, _cells(line, mark)) for number, line in lines if _is_filled(line)]
    lists = [row for row in rows[:_SAMPLE_LINES] if len(row.cells) > 1]
    joiner = _other_joiner([row.cells[1] for row in lists])
    if joiner:
        report.warn(lists[0].line, f'the lists have no commas, so they are split at "{joiner}"')
    elif lists and all(" " in row.cells[1] and not is_list(row.cells[1]) for row in lists):
        report.warn(lists[0].line, "each list is read as one phrase; put commas between its words")
    for row in rows:
        if joiner and len(row.cells) > 1 and not is_list(row.cells[1]):
            row.cells[1] = row.cells[1].replace(joiner, "|")
        yield row


def _is_filled(line: str) -> bool:
    return bool(line.strip().strip(SEPARATORS + " "))


def _first_mark(line: str, is_alone: bool) -> str | None:
    """Find the first mark before any separator. A lone `E=mc2,Einstein` is likelier a table."""
    found = [
        (match.start(3), mark)
        for mark, pattern in _LINES.items()
        if (match := pattern.match(line[:500]))
        and match[3].strip()
        and not _SEPARATOR.search(match[2] or "")
        and "\t" not in match[3].strip()
        and not (is_alone and match[3][0].isascii() and match[3][0] not in " \t")
    ]
    return min(found)[1] if found else None


def _cells(line: str, mark: str) -> list[str]:
    if match := _LINES[mark].match(line):
        cells = [(match[1] or match[2]).strip(), match[3].strip().rstrip(",;")]
        return cells if cells[1] else cells[:1]
    return [line.strip()]


def _other_joiner(lists: list[str]) -> str | None:
    """Find what joins the words of lists that have no commas, as in `boil-tea-steam`."""
    for joiner in _OTHER_JOINERS:
        least = 2 if joiner == "-" else 1  # one hyphen may be a word's own
        if sum(not is_list(each) and each.count(joiner) >= least for each in lists) > 0.7 * len(
            lists
        ):
            return joiner
    return None
