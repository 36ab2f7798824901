"""Reads a deck file: detects its format from the content, and calls that format's reader."""

import csv
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from gamenight import Content, Invalid, ReadOptions, Unreadable, plain_text
from gamenight.formats import (
    decode_text,
    error_at,
    find_separator,
    is_workbook,
    read_workbook,
    split_rows,
)
from gamenight.formats.report import quoted
from gamenight.formats.rows import SEPARATORS
from gamenight.formats.typed_lines import MARKS, find_mark, split_typed_lines

from .block_format import read_blocks
from .builder import DeckBuilder
from .json_format import read_json
from .limits import MAX_FILE_BYTES, MAX_LINES
from .table_format import read_table

_COLOURS = re.compile(r"\x1b\[[0-9;]*+m")  # their semicolons must not pass for separators
_FENCE = re.compile(r"^```\w*+ *+$", re.MULTILINE)
_PREAMBLE = re.compile(r"(?:\s*+(?:# |//)[^\n]*+)*+")
_EXCEL_HINT = re.compile(rf'\s*+"?sep=([{SEPARATORS}])"?[{SEPARATORS}]*+$', re.MULTILINE | re.I)
_JSON = re.compile(r'\s*+(?:/\*|\{\s*+(?:["\'}/]|\w++\s*+:|\Z)|\[\s*+(?:[\[\]{"/]|\Z))')
_MARKUP = re.compile(r"\s*+<(?:\?xml|!doctype|html|table)", re.IGNORECASE)


def read_deck(data: bytes, options: ReadOptions | None = None) -> Content:
    """Read a file into a `list[Card]`. Raise `Invalid` with the line and the cause."""
    if len(data) > MAX_FILE_BYTES:
        raise Invalid(
            f"the file is larger than {MAX_FILE_BYTES // 2**20} MiB, the most for a deck."
        )
    deck = DeckBuilder(options)
    try:
        if is_workbook(data):
            read_table(read_workbook(data, deck), deck)
        else:
            _read_text(decode_text(data, deck), deck)
        return deck.build()
    except Invalid as error:
        raise Unreadable(f"{error}{_other_sheets(deck)}", deck.layout) from None


@cache
def built_in_decks() -> Mapping[str, Content]:
    """Return the decks that come with the game, one for each CSV file, in alphabetical order."""
    return {
        file.name.removesuffix(".csv"): _read_plain_csv(file.read_text("utf-8"))
        for file in sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".csv")
    }


def _other_sheets(deck: DeckBuilder) -> str:
    """A sentence for a refusal, since a workbook's cards are often not on its first sheet."""
    layout = deck.layout
    others = [quoted(plain_text(name)) for name in layout.sheets if name != layout.sheet]
    if deck.options.sheet or not (layout.sheet and others):
        return ""
    return f" If the cards are on another sheet, choose it: {', '.join(others[:10])}."


def _read_plain_csv(text: str) -> Content:
    """Read a clean file without detecting its format, which would hold up an engine."""
    deck = DeckBuilder()
    for line, (word, *forbidden) in enumerate(csv.reader(text.splitlines()), 1):
        deck.add(line, word, forbidden)
    return deck.build()


def _read_text(text: str, deck: DeckBuilder) -> None:
    text = _FENCE.sub("", _COLOURS.sub("", text))
    if not text.strip():
        raise error_at(1, "the file is empty")
    if text.count("\n") > MAX_LINES:
        raise error_at(MAX_LINES + 1, f"a deck has at most {MAX_LINES:,} lines; split the file")
    if _MARKUP.match(text):
        raise error_at(1, "this is a web page or an XML document; save the cards as CSV")

    if (comments := _PREAMBLE.match(text)) and comments[0]:
        deck.warn(1, "the comments at the top are skipped")
        text = _blank_out(comments)
    separator = "\t" if deck.options.separator == "tab" else deck.options.separator
    if hint := _EXCEL_HINT.match(text):
        text, separator = _blank_out(hint), separator or hint[1]
    if not separator and _JSON.match(text):
        read_json(text, deck)
    elif separator := separator or find_mark(text) or find_separator(text) or "":
        deck.layout.separator = "tab" if separator == "\t" else separator
        if separator in MARKS:
            read_table(split_typed_lines(text, separator, deck), deck)
        elif separator in list(SEPARATORS):
            read_table(split_rows(text, separator), deck)
        else:
            raise Invalid("a separator is one of , ; | : = - or tab.")
    elif deck.options.word or deck.options.forbidden:
        raise error_at(1, "the file has one word on each line, and so no columns to choose")
    else:
        read_blocks(text, deck)


def _blank_out(start: re.Match[str]) -> str:
    """Return the text without the matched start, keeping the line numbers."""
    return "\n" * start[0].count("\n") + start.string[start.end() :]
