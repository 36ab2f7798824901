"""Reads a deck file: detects its format from the content, and calls that format's reader."""

import csv
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from gamenight import Content, Invalid

from .block_format import read_blocks
from .builder import DeckBuilder, error_at
from .decoding import SAVE_AS, decode
from .json_format import read_json
from .limits import MAX_FILE_BYTES, MAX_LINES
from .rows import SEPARATORS, find_separator
from .table_format import read_table

_COLOURS = re.compile(r"\x1b\[[0-9;]*+m")  # their semicolons must not pass for separators
_FENCE = re.compile(r"^```\w*+ *+$", re.MULTILINE)
_PREAMBLE = re.compile(r"(?:\s*+(?:# |//)[^\n]*+)*+")
_EXCEL_HINT = re.compile(rf'\s*+"?sep=([{SEPARATORS}])"?[{SEPARATORS}]*+$', re.MULTILINE | re.I)
_JSON = re.compile(r'\s*+(?:/\*|\{\s*+(?:["\'}/]|\w++\s*+:|\Z)|\[\s*+(?:[\[\]{"/]|\Z))')
_MARKUP = re.compile(r"\s*+<(?:\?xml|!doctype|html|table)", re.IGNORECASE)


def read_deck(data: bytes) -> Content:
    """Read a file into a `list[Card]`. Raise `Invalid` with the line and the cause."""
    if len(data) > MAX_FILE_BYTES:
        raise Invalid(
            f"the file is larger than {MAX_FILE_BYTES // 2**20} MiB, the most for a deck."
        )
    deck = DeckBuilder()
    return _read_text(decode(data, deck), deck)


@cache
def built_in_decks() -> Mapping[str, Content]:
    """Return the decks that come with the game, one for each CSV file, in alphabetical order."""
    return {
        file.name.removesuffix(".csv"): _read_plain_csv(file.read_text("utf-8"))
        for file in sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".csv")
    }


def _read_plain_csv(text: str) -> Content:
    """Read a clean file without detecting its format, which would hold up an engine."""
    deck = DeckBuilder()
    for line, (word, *forbidden) in enumerate(csv.reader(text.splitlines()), 1):
        deck.add(line, word, forbidden)
    return deck.build()


def _read_text(text: str, deck: DeckBuilder) -> Content:
    text = _FENCE.sub("", _COLOURS.sub("", text))
    if not text.strip():
        raise error_at(1, "the file is empty")
    if text.count("\n") > MAX_LINES:
        raise error_at(MAX_LINES + 1, f"a deck has at most {MAX_LINES:,} lines; split the file")
    if _MARKUP.match(text):
        raise error_at(1, f"this is a web page or an XML document; {SAVE_AS}")

    if (comments := _PREAMBLE.match(text)) and comments[0]:
        deck.warn(1, "the comments at the top are skipped")
        text = _blank_out(comments)
    if hint := _EXCEL_HINT.match(text):
        read_table(_blank_out(hint), hint[1], deck)
    elif _JSON.match(text):
        read_json(text, deck)
    elif separator := find_separator(text):
        read_table(text, separator, deck)
    else:
        read_blocks(text, deck)
    return deck.build()


def _blank_out(start: re.Match[str]) -> str:
    """Return the text without the matched start, keeping the line numbers."""
    return "\n" * start[0].count("\n") + start.string[start.end() :]
