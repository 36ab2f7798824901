"""Writes a deck as a file that `read_deck` reads back to the same cards."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from gamenight import Invalid

from .builder import Card
from .reader import read_deck

_FORMULA = re.compile(r"[=@]|[+-]\D")  # a spreadsheet would compute such a cell


def write_deck(cards: Sequence[Card]) -> tuple[str, bytes]:
    """Return a suffix and a file: CSV for spreadsheets, or JSON if CSV would change a card."""
    rows = [[card.word, *card.forbidden] for card in cards]
    if not any(_FORMULA.match(cell) for row in rows for cell in row):
        width = max([3, *map(len, rows)])
        text = io.StringIO()
        csv.writer(text).writerows([["word", *(f"forbidden{n}" for n in range(1, width))], *rows])
        data = text.getvalue().encode("utf-8-sig")  # Excel takes a file without the mark for ANSI
        with suppress(Invalid):
            if not cards or read_deck(data).value == list(cards):
                return ".csv", data
    return ".json", b"[\n%b\n]\n" % b",\n".join(map(msgspec.json.encode, cards))
