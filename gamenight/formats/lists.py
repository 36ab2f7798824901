"""Reads and writes a deck that is a plain list, of words or of prompts."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from gamenight.core.sanitize import name_key
from gamenight.errors import Invalid
from gamenight.rules.content import AnyCard, Column, Content, ReadOptions, Unreadable

from .cells import clean_cell
from .json_parser import Array, Node, Object, Scalar, parse_json
from .report import Report, error_at, quoted
from .rows import SEPARATORS, Row, find_separator, split_rows
from .selection import select_columns
from .text import decode_text
from .workbook import is_workbook, read_workbook

MAX_CARDS = 50_000
MAX_TITLE_ROWS = 10  # above a table's header
HEADERS = ("word", "words", "prompt", "prompts", "question", "questions", "text")

_JSON = re.compile(r'\s*+(?:\{\s*+"|\[\s*+[\[\]{"])')
_MARKUP = re.compile(r"\s*+<(?:\?xml|!doctype|html|table)", re.IGNORECASE)
# A comment, a Markdown fence, or Excel's note of the separator.
_NO_CARD = re.compile(
    rf'^ *+(?:# .*|```\w*+ *+|"?sep=[{SEPARATORS}]++"?[{SEPARATORS}]*+)$', re.MULTILINE
)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,5}[.)]) +")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def read_list(data: bytes, max_chars: int, options: ReadOptions | None = None) -> Content:
    """Read lines, a column of a table or JSON into cards. Raises `Invalid` with the line."""
    report, cards = Report(options), dict[str, AnyCard]()
    try:
        if report.options.forbidden:
            raise Invalid("this game's cards have no forbidden words.")
        for line, cell in _cells(data, report):
            if not (text := clean_cell(cell, line)):
                continue
            if len(text) > max_chars:
                raise error_at(line, f"{quoted(text)} is longer than {max_chars} characters")
            if (key := name_key(text)) in cards:
                report.warn(line, f"{quoted(text)} is there already, and is left out")
            cards.setdefault(key, AnyCard(text))
            if len(cards) > MAX_CARDS:
                raise error_at(line, f"a deck has at most {MAX_CARDS:,} cards; split the file")
        if not cards:
            raise error_at(1, "the file has no cards")
    except Invalid as error:
        raise Unreadable(str(error), report.layout) from None
    return Content([*cards.values()], summary(len(cards)), report.warnings(), [], report.layout)


def write_list(cards: Sequence[AnyCard], max_chars: int) -> tuple[str, bytes]:
    """Return a suffix and a file: a card on each line, or JSON if that would change a card."""
    data = "".join(f"{card.word}\n" for card in cards).encode()
    try:
        if not cards or read_list(data, max_chars).value == list(cards):
            return ".txt", data
    except Invalid:
        pass
    return ".json", msgspec.json.format(msgspec.json.encode([card.word for card in cards]))


def summary(count: int) -> str:
    return "1 card" if count == 1 else f"{count:,} cards"


def _cells(data: bytes, report: Report) -> Iterator[tuple[int, str]]:
    if is_workbook(data):
        return _column(read_workbook(data, report), report)
    text = _NO_CARD.sub("", decode_text(data, report))
    if _MARKUP.match(text):
        raise error_at(1, "this is a web page or an XML document; save the cards as plain text")
    if _JSON.match(text):
        return _json_cells(parse_json(text))
    if separator := _separator(text, report.options):
        report.layout.separator = "tab" if separator == "\t" else separator
        rows = list(split_rows(text, separator))
        if len(rows) == 1 and not (report.options.word or _is_header(rows[0].cells)):
            # The cards are side by side.
            rows = [Row(rows[0].line, [cell]) for cell in rows[0].cells]
        return _column(rows, report)
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    rows = [Row(n, [_unwrapped(line)]) for n, line in lines if line]
    return _column(rows, report)


def _separator(text: str, options: ReadOptions) -> str | None:
    """Prompts have commas of their own, so a text is a table only on good evidence."""
    if options.separator:
        if (separator := options.separator.replace("tab", "\t")) not in list(SEPARATORS):
            raise Invalid("a separator is one of , ; | or tab.")
        return separator
    for line in text.lstrip().split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS]:
        for separator in filter(line.__contains__, SEPARATORS):
            if _is_header(line.split(separator)):
                return separator
    found = find_separator(text)
    # In a sentence, a space follows a comma.
    is_table = found and (options.word or found == "\t" or f"{found} " not in _QUOTED.sub("", text))
    return found if is_table and found and (found.isascii() or options.word) else None


def _is_header(cells: Sequence[str]) -> bool:
    return any(name_key(cell[:40]).strip('"') in HEADERS for cell in cells)


def _unwrapped(line: str) -> str:
    """Take off a list's bullet or number, or the quotation marks that a spreadsheet adds."""
    match = _QUOTED.fullmatch(line)
    return match[1].replace('""', '"') if match else _BULLET.sub("", line)


def _column(rows: list[Row], report: Report) -> Iterator[tuple[int, str]]:
    if not rows:
        return
    options, width = report.options, max(len(row.cells) for row in rows)
    if width > 1 and options.header is not False:
        tops = enumerate(rows[:MAX_TITLE_ROWS])
        if at := next((at for at, row in tops if row.filled > 1 and _is_header(row.cells)), 0):
            report.warn(
                rows[0].line, f"what is above the header, on line {rows[at].line}, is left out"
            )
            rows = rows[at:]
    names = [clean_cell(cell, rows[0].line) for cell in rows[0].cells]
    named = [at for at, name in enumerate(names) if name_key(name) in HEADERS]
    is_chosen_by_name = name_key(options.word) in map(name_key, filter(None, names))
    has_header = bool(named or is_chosen_by_name) if options.header is None else options.header
    names, body = (names, rows[1:]) if has_header else ([], rows)
    worded = (at for at in range(width) if any(row.cell(at).strip("0123456789.") for row in body))
    chosen = select_columns(options.word, names, width) if options.word else named or [*worded, 0]
    report.layout.header = has_header
    if width > 1:
        report.layout.columns = [
            Column(
                names[at] if at < len(names) else "",
                [clean_cell(row.cell(at), row.line)[:40] for row in body[:3]],
                "word" if at == chosen[0] else "",
            )
            for at in range(width)
        ]
        if not options.word:
            report.warn(rows[0].line, f"only column {chosen[0] + 1} of {width} is read")
    elif has_header and options.header is None:
        report.warn(rows[0].line, f"{quoted(names[0])} is taken for a heading, and is left out")
    yield from ((row.line, row.cell(chosen[0])) for row in body)


def _json_cells(node: Node) -> Iterator[tuple[int, str]]:
    if isinstance(node, Scalar):
        yield node.line, node.text
    elif isinstance(node, Array):
        for item in node.items:
            yield from _json_cells(item)
    elif isinstance(node, Object):
        named = [value for key, value in node.members if name_key(key) in HEADERS]
        lists = [value for _, value in node.members if isinstance(value, Array)]
        if not (named or lists):
            raise error_at(node.line, 'a card is a string, or an object with a "word"')
        for value in named[:1] or lists:
            yield from _json_cells(value)
