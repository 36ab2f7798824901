"""From the bytes of a deck file to its cards: tell the form by the content, and hand over."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from gamenight import Content, Invalid

from .block_form import read_blocks
from .decoding import SAVE_AS, decode
from .draft import Draft, refusal
from .json_form import read_json
from .limits import MAX_FILE_BYTES, MAX_LINES
from .rows import SEPARATORS, find_separator
from .table_form import read_table

_COLOURS = re.compile(r"\x1b\[[0-9;]*+m")  # their semicolons must not pass for separators
_FENCE = re.compile(r"^```\w*+ *+$", re.MULTILINE)
_PREAMBLE = re.compile(r"(?:\s*+(?:# |//)[^\n]*+)*+")
_EXCEL_HINT = re.compile(rf'\s*+"?sep=([{SEPARATORS}])"?[{SEPARATORS}]*+$', re.MULTILINE | re.I)
_JSON = re.compile(r'\s*+(?:/\*|\{\s*+(?:["\'}/]|\w++\s*+:|\Z)|\[\s*+(?:[\[\]{"/]|\Z))')
_MARKUP = re.compile(r"\s*+<(?:\?xml|!doctype|html|table)", re.IGNORECASE)


def read_deck(data: bytes) -> Content:
    """The value is a `list[Card]`. `Invalid` gives the place and the cause, but no file name."""
    if len(data) > MAX_FILE_BYTES:
        raise Invalid(
            f"the file is larger than {MAX_FILE_BYTES // 2**20} MiB, the most for a deck."
        )
    draft = Draft()
    return _read_text(decode(data, draft), draft)


@cache
def built_in_decks() -> Mapping[str, Content]:
    """Return the decks that come with the game, one for each CSV file, in alphabetical order."""
    return {
        file.name.removesuffix(".csv"): _read_text(file.read_text("utf-8"), Draft())
        for file in sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".csv")
    }


def _read_text(text: str, draft: Draft) -> Content:
    text = _FENCE.sub("", _COLOURS.sub("", text))
    if not text.strip():
        raise refusal(1, "the file is empty")
    if text.count("\n") > MAX_LINES:
        raise refusal(MAX_LINES + 1, f"a deck has at most {MAX_LINES:,} lines; split the file")
    if _MARKUP.match(text):
        raise refusal(1, f"this is a web page or an XML document; {SAVE_AS}")

    if (comments := _PREAMBLE.match(text)) and comments[0]:
        draft.warn(1, "the comments at the top are skipped")
        text = _without(comments)
    if hint := _EXCEL_HINT.match(text):
        read_table(_without(hint), hint[1], draft)
    elif _JSON.match(text):
        read_json(text, draft)
    elif separator := find_separator(text):
        read_table(text, separator, draft)
    else:
        read_blocks(text, draft)
    return draft.finish()


def _without(start: re.Match[str]) -> str:
    """The text without its start, but with the same line numbers."""
    return "\n" * start[0].count("\n") + start.string[start.end() :]
